package bench

import (
	"bytes"
	"errors"
	"os"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
)

// A scan reads the rest of a file, and sums one more than the serialized size of each value.
type scan func(r *seqfile.Reader) (uint64, error)

func (s scan) of(r *seqfile.Reader, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	sum, err := s(r)
	return sum, errors.Join(err, r.Close())
}

// sumTimes adds up the results of f(0) to f(n-1).
func sumTimes(n int, f func(i int) (uint64, error)) (total uint64, err error) {
	for i := range n {
		sum, err := f(i)
		if err != nil {
			return 0, err
		}
		total += sum
	}
	return total, nil
}

func (j fileJob) scanRow(operation, way string, read scan) Row {
	return Row{
		Name: j.rowName(operation), Inputs: []Input{j.fileInput()}, Java: j.javaSide("ScanRecords", way),
		Go: func(s Setup) (_ Work, err error) {
			once := func(int) (uint64, error) { return read.of(seqfile.Open(s.Inputs[0], nil)) }
			if j.via == viaStream {
				var data []byte
				data, err = os.ReadFile(s.Inputs[0])
				once = func(int) (uint64, error) { return read.of(seqfile.NewReader(bytes.NewReader(data), nil)) }
			}
			return Work{Items: j.items(), Run: func() (uint64, error) { return sumTimes(j.times, once) }}, err
		},
	}
}

func sumRaw(r *seqfile.Reader) (sum uint64, err error) {
	for r.Next() {
		sum += uint64(len(r.Value())) + 1
	}
	return sum, r.Err()
}

func serializedSize(value codec.Writable) uint64 {
	switch v := value.(type) {
	case *codec.Text:
		return uint64(codec.SizeVLong(int64(len(*v))) + len(*v))
	case *codec.BytesWritable:
		return uint64(4 + len(*v))
	}
	return 0
}

func sumEach[K, V any, PK codec.Ptr[K], PV codec.Ptr[V]](r *seqfile.Reader) (sum uint64, err error) {
	err = seqfile.Each(r, func(_ PK, value PV) error {
		sum += serializedSize(value) + 1
		return nil
	})
	return sum, err
}

// sumAll keeps the latest thousand records.
func sumAll[K, V any, PK codec.Ptr[K], PV codec.Ptr[V]](r *seqfile.Reader) (sum uint64, err error) {
	var kept []seqfile.Entry[K, V]
	for entry, err := range seqfile.All[K, V, PK, PV](r) {
		if err != nil {
			return 0, err
		}
		if len(kept) == 1000 {
			kept = kept[:0]
		}
		kept = append(kept, entry)
		sum += serializedSize(PV(&kept[len(kept)-1].Value)) + 1
	}
	return sum, nil
}

// splitsRow reads a file as one split after another.
func (j fileJob) splitsRow() Row {
	const splits = 64
	return Row{
		Name: j.rowName("FileSplits"), Inputs: []Input{j.fileInput()}, Java: j.javaSide("ScanRecords", "splits"),
		Go: func(s Setup) (Work, error) {
			size, err := fileSize(s.Inputs[0])
			once := func(i int) (uint64, error) {
				start, end := size*int64(i)/splits, size*int64(i+1)/splits
				return scan(sumRaw).of(seqfile.Open(s.Inputs[0], &seqfile.ReaderOptions{Split: &seqfile.Split{Start: start, Length: end - start}}))
			}
			return Work{Items: j.records, Run: func() (uint64, error) { return sumTimes(splits, once) }}, err
		},
	}
}

// salvageRow reads a file with a hole, beside the whole file.
func (j fileJob) salvageRow() Row {
	whole := j.fileInput()
	damaged := Input{"damaged-" + whole.Name, func(path string) error {
		if err := whole.Make(path); err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		clear(data[len(data)/2:][:1000])
		return os.WriteFile(path, data, 0o666)
	}}
	reading := func(input int, opts seqfile.ReaderOptions) func(Setup) (Work, error) {
		return func(s Setup) (Work, error) {
			return Work{Items: j.records, Run: func() (uint64, error) { return scan(sumRaw).of(seqfile.Open(s.Inputs[input], &opts)) }}, nil
		}
	}
	return Row{
		Name: j.rowName("FileSalvage") + "/beside=scan", Inputs: []Input{damaged, whole},
		Go: reading(0, seqfile.ReaderOptions{OnDamage: func(seqfile.Damage) {}}), Baseline: reading(1, seqfile.ReaderOptions{}),
	}
}
