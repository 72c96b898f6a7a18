package bench

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"io"
	"iter"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/pipes"
)

type (
	countJob  = pipes.Job[codec.Text, codec.LongWritable, codec.Text, codec.LongWritable]
	countTask = pipes.Task[codec.Text, codec.LongWritable]
)

const (
	pipesSecret = "secret"
	// pipesKeyAndValue starts the message that holds a mapper's record; the next two, a reducer's.
	pipesKeyAndValue, pipesKey, pipesValue = 4, 6, 7
)

// pipesSurvey runs the tasks of a word count against a mock of Hadoop, which sends them words and
// counts. Java's tasks have no such connection, so the baseline only scans what comes through it.
func pipesSurvey(size Size) []Row {
	emit := func(t *countTask, word *codec.Text, n *codec.LongWritable) error { t.Emit(word, n); return nil }
	var total codec.LongWritable
	sum := func(t *countTask, word *codec.Text, counts iter.Seq[*codec.LongWritable]) error {
		total = 0
		for n := range counts {
			total += *n
		}
		return emit(t, word, &total)
	}
	row := func(name string, job countJob, n int) Row {
		work := func(task func(address string, greeting int) error) func(Setup) (Work, error) {
			return func(s Setup) (Work, error) { return pipesWork(s, job.Map != nil, n, task) }
		}
		run := func(string, int) error { return pipes.Run(job) }
		return Row{Name: "Pipes/" + name + "/beside=scan", Go: work(run), Baseline: work(scanPipes)}
	}
	n := size.of(1_000_000)
	return []Row{
		row("task=map/input=tiny", countJob{Map: emit}, tinyKeys),
		row("task=map/input=large", countJob{Map: emit}, n),
		row("task=combine/input=large", countJob{Map: emit, Combine: sum}, n),
		row("task=reduce/input=large", countJob{Reduce: sum}, n),
	}
}

func pipesWork(s Setup, maps bool, n int, task func(address string, greeting int) error) (Work, error) {
	secret := filepath.Join(s.Scratch, "secret")
	if err := os.WriteFile(secret, []byte(pipesSecret), 0o600); err != nil {
		return Work{}, err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return Work{}, err
	}
	script, greeting := pipesScript(maps, n)
	return Work{
		Items: n, Close: listener.Close,
		Reset: func() error {
			return errors.Join(os.Setenv("hadoop.pipes.shared.secret.location", secret),
				os.Setenv("mapreduce.pipes.command.port", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)))
		},
		Run: func() (uint64, error) {
			var hadoop errgroup.Group
			hadoop.Go(func() error {
				conn, err := listener.AcceptTCP()
				if err != nil {
					return err
				}
				sent := make(chan error)
				go func() { _, err := conn.Write(script); sent <- errors.Join(err, conn.CloseWrite()) }()
				_, err = io.Copy(io.Discard, conn)
				return errors.Join(err, <-sent, conn.Close())
			})
			if err := task(listener.Addr().String(), greeting); err != nil {
				return 0, err
			}
			return 0, hadoop.Wait()
		},
	}, nil
}

// pipesScript returns all that Hadoop sends to a task of n records, and where they start. A reducer
// gets four for each key.
func pipesScript(maps bool, n int) (b []byte, greeting int) {
	send := func(fields ...any) {
		for _, field := range fields {
			if number, ok := field.(int); ok {
				b = codec.AppendVInt(b, int32(number))
			} else {
				b = codec.AppendText(b, field.(string))
			}
		}
	}
	mac := hmac.New(sha1.New, []byte(pipesSecret))
	text, long := codec.Text{}.JavaClass(), codec.LongWritable(0).JavaClass()
	send(10, base64.StdEncoding.EncodeToString(mac.Sum(nil)), "", 0, 0, 1, 10, "mapreduce.pipes.isjavarecordwriter", "true",
		"mapreduce.map.output.key.class", text, "mapreduce.map.output.value.class", long,
		"mapreduce.job.output.key.class", text, "mapreduce.job.output.value.class", long)
	if maps {
		send(3, "split", 1, 1, 2, text, long)
	} else {
		send(5, 0, 1)
	}
	greeting = len(b)
	p, one := newProse(seeded("pipes")), string(codec.AppendLong(nil, 1))
	for i := range n {
		switch word := string(p.appendWord(nil)); {
		case maps:
			send(pipesKeyAndValue, word, one)
		case i%4 == 0:
			send(pipesKey, word, pipesValue, one)
		default:
			send(pipesValue, one)
		}
	}
	send(8)
	return b, greeting
}

// scanPipes cuts the records out of a script, and sends back those that a mapper would.
func scanPipes(address string, greeting int) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	in, out := codec.NewReader(conn), codec.NewWriter(conn)
	in.View(greeting)
	for in.More() {
		switch code := in.VInt(); code {
		case pipesKeyAndValue:
			out.VInt(code)
			out.Text(in.TextView())
			out.Text(in.TextView())
		case pipesKey, pipesValue:
			in.TextView()
		}
	}
	return errors.Join(in.Err(), out.Flush(), conn.Close())
}
