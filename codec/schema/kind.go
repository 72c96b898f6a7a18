package schema

import "strconv"

// Kind is the sort of a Type.
type Kind uint8

// The scalars, then the forms. Null to UTF8 and Map to PrimitiveArray are Hadoop's classes of those names.
const (
	Null Kind = iota
	Boolean
	Byte
	Short
	Int
	Long
	VInt
	VLong
	Float
	Double
	Text
	Bytes
	MD5
	UTF8
	UTF              // DataOutput.writeUTF
	String           // WritableUtils.writeString
	CompressedString // WritableUtils.writeCompressedString
	StringArray      // WritableUtils.writeStringArray
	Map
	SortedMap
	Object
	EnumSet
	PrimitiveArray

	Array      // ArrayWritable of Elem
	Array2D    // TwoDArrayWritable of Elem
	List       // a Count, then that many Elem
	Blob       // a Count, then that many bytes
	Optional   // a boolean, then Elem if it is true
	Union      // GenericWritable of Choices
	Compressed // CompressedWritable of Elem
	Enum       // one of Constants, as WritableUtils.writeEnum writes it
	Struct     // Fields, one after another
	Custom     // a Go type in the codec registry, or a class of which nothing is known
)

const hadoopIO = "org.apache.hadoop.io."

var kinds = [...]struct {
	word  string
	class string // Hadoop's class, if it has one that can be named in a file
	usage string // how a form is written
}{
	Null:             {word: "null", class: hadoopIO + "NullWritable"},
	Boolean:          {word: "boolean", class: hadoopIO + "BooleanWritable"},
	Byte:             {word: "byte", class: hadoopIO + "ByteWritable"},
	Short:            {word: "short", class: hadoopIO + "ShortWritable"},
	Int:              {word: "int", class: hadoopIO + "IntWritable"},
	Long:             {word: "long", class: hadoopIO + "LongWritable"},
	VInt:             {word: "vint", class: hadoopIO + "VIntWritable"},
	VLong:            {word: "vlong", class: hadoopIO + "VLongWritable"},
	Float:            {word: "float", class: hadoopIO + "FloatWritable"},
	Double:           {word: "double", class: hadoopIO + "DoubleWritable"},
	Text:             {word: "text", class: hadoopIO + "Text"},
	Bytes:            {word: "bytes", class: hadoopIO + "BytesWritable"},
	MD5:              {word: "md5", class: hadoopIO + "MD5Hash"},
	UTF8:             {word: "utf8", class: hadoopIO + "UTF8"},
	UTF:              {word: "utf"},
	String:           {word: "string"},
	CompressedString: {word: "compressedstring"},
	StringArray:      {word: "stringarray"},
	Map:              {word: "map", class: hadoopIO + "MapWritable"},
	SortedMap:        {word: "sortedmap", class: hadoopIO + "SortedMapWritable"},
	Object:           {word: "object", class: hadoopIO + "ObjectWritable"},
	EnumSet:          {word: "enumset", class: hadoopIO + "EnumSetWritable"},
	PrimitiveArray:   {word: "primitivearray", class: hadoopIO + "ArrayPrimitiveWritable"},
	Array:            {word: "array", class: hadoopIO + "ArrayWritable", usage: "array<text>"},
	Array2D:          {word: "array2d", class: hadoopIO + "TwoDArrayWritable", usage: "array2d<int>"},
	List:             {word: "list", usage: "list<vint,text>"},
	Blob:             {word: "blob", usage: "blob<vint>"},
	Optional:         {word: "optional", usage: "optional<text>"},
	Union:            {word: "union", usage: "union<int,text>"},
	Compressed:       {word: "compressed", usage: "compressed<text>"},
	Enum:             {word: "enum", usage: "enum<RED,GREEN>"},
	Struct:           {word: "struct"},
	Custom:           {word: "custom"},
}

// String returns the kind's word in the notation, such as "vlong" or "list".
func (k Kind) String() string {
	if int(k) >= len(kinds) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kinds[k].word
}

// isLeaf reports whether a value holds no others, so that it can be read with no check of the nesting.
func (k Kind) isLeaf() bool { return k <= String }

func (k Kind) isScalar() bool  { return k <= PrimitiveArray }
func (k Kind) isInteger() bool { return Byte <= k && k <= VLong }

// kindOfWord finds a scalar or a form by its lower-case word.
func kindOfWord(word string) (Kind, bool) {
	for k := range Struct {
		if kinds[k].word == word {
			return k, true
		}
	}
	return 0, false
}

// kindOfClass finds one of Hadoop's classes by its full name.
func kindOfClass(class string) (Kind, bool) {
	for k := Null; k <= Array2D && class != ""; k++ {
		if kinds[k].class == class {
			return k, true
		}
	}
	return 0, false
}
