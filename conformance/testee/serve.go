package testee

import (
	"bufio"
	"context"
	"encoding/json"
	"io"

	"github.com/gowritable/writable/internal/lines"
)

// maxBatch bounds how many waiting requests Serve hands over at once.
const maxBatch = 1024

// Serve answers the requests on in from t, until in ends or ctx is cancelled. A
// line that is not a request gets a reply with "failed". Serve does not close t.
func Serve(ctx context.Context, t Testee, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	calls := make(chan call, maxBatch)
	var readErr error
	go func() {
		defer close(calls)
		readErr = readCalls(ctx, in, calls)
	}()
	w := bufio.NewWriterSize(out, bufferSize)
	var waiting []call
	requests := make([]Request, 0, maxBatch+1)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case first, ok := <-calls:
			if !ok {
				return readErr
			}
			waiting = append(waiting[:0], first)
		}
		for range len(calls) {
			waiting = append(waiting, <-calls)
		}
		if err := answer(ctx, t, waiting, requests, w); err != nil {
			return err
		}
	}
}

// A call is a line of input.
type call struct {
	ID json.RawMessage `json:"id"`
	Request
	malformed error
}

func readCalls(ctx context.Context, in io.Reader, calls chan<- call) error {
	var c call
	for line, err := range lines.All(in) {
		if err != nil {
			return err
		}
		if line = trimLine(line); len(line) == 0 {
			continue
		}
		c = call{}
		if c.malformed = json.Unmarshal(line, &c); c.malformed != nil {
			_ = json.Unmarshal(line, &struct{ ID *json.RawMessage }{&c.ID}) // keep the id if there is one
		}
		select {
		case calls <- c:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// answer writes and flushes a reply to each call, as far as t gets. requests is empty room.
func answer(ctx context.Context, t Testee, calls []call, requests []Request, w *bufio.Writer) error {
	for i := range calls {
		if calls[i].malformed == nil {
			requests = append(requests, calls[i].Request)
		}
	}
	responses, doErr := t.Do(ctx, requests)
	encoder := newEncoder(w)
	var reply struct {
		ID json.RawMessage `json:"id,omitzero"`
		Response
	}
	for i := range calls {
		reply.ID = calls[i].ID
		if err := calls[i].malformed; err != nil {
			reply.Response = Response{Failed: "not a request: " + err.Error()}
		} else if len(responses) > 0 {
			reply.Response, responses = responses[0], responses[1:]
		} else {
			break
		}
		if err := encoder.Encode(&reply); err != nil {
			return err
		}
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return doErr
}
