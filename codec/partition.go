package codec

import "math"

// HashPartition is Hadoop's HashPartitioner: the part, from 0 to parts-1, of a
// key with the given hashCode.
func HashPartition(hash int32, parts int) int { return int(uint32(hash&math.MaxInt32) % uint32(parts)) }
