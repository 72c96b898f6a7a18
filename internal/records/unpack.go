package records

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gowritable/writable/codec/schema"
)

const (
	// maxNamePart is the longest name of one file or folder. It leaves room below the usual 255 bytes.
	maxNamePart = 200
	// maxNameDepth is how many folders deep a key may put its file.
	maxNameDepth = 32
)

var errLimitReached = errors.New("enough records")

// Unpack writes the payloads of at most limit values to files in the empty folder dir,
// each named after its key. No key leads out of dir, and no file replaces another.
func (in *Input) Unpack(ctx context.Context, dir string, limit int64) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	u := unpacker{root: root, limit: limit}
	for _, file := range in.Files {
		if err := u.unpackFile(ctx, in, file); err == errLimitReached {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

type unpacker struct {
	root         *os.Root
	count, limit int64
}

func (u *unpacker) unpackFile(ctx context.Context, in *Input, file string) error {
	r, err := in.Open(file)
	if err != nil {
		return err
	}
	defer in.close(r)
	if u.count == u.limit {
		return errLimitReached
	}
	p := NewPrinter(Payload, in.Layouts.For(r.Header()))
	var name, payload []byte
	return in.scan(ctx, r, func(key, value []byte) (err error) {
		if name, err = p.appendName(name[:0], key); err == nil {
			payload, err = p.Append(payload[:0], key, value)
		}
		if err != nil {
			return r.Wrap(err)
		}
		u.count++
		if err = u.save(name, payload); err == nil && u.count == u.limit {
			return errLimitReached
		}
		return err
	})
}

// appendName appends what a key calls its file: nothing, its payload or its text.
func (p *Printer) appendName(dst, key []byte) ([]byte, error) {
	switch kind := p.key.kind; {
	case kind == schema.Null:
		return dst, nil
	case kind == schema.Bytes || kind == schema.Text && p.charset == nil:
		payload, err := p.key.payload(key)
		return append(dst, payload...), err
	}
	return p.appendText(dst, &p.key, &p.text.key, key)
}

// save writes the file that key names. If it names none, or the name is taken, the
// file goes to the top under the number of the record.
func (u *unpacker) save(key, payload []byte) error {
	name, number := safePath(key), strconv.FormatInt(u.count, 10)
	var file *os.File
	var err error
	if name == "" {
		name = number
	}
	if file, err = u.create(name); err != nil {
		// No key gives a name with "%-", as its own "%" is escaped.
		if file, err = u.create(number + "%-" + path.Base(name)); err != nil {
			return err
		}
	}
	_, err = file.Write(payload)
	return errors.Join(err, file.Close())
}

func (u *unpacker) create(name string) (*os.File, error) {
	if dir := path.Dir(name); dir != "." {
		if err := u.root.MkdirAll(filepath.FromSlash(dir), 0o777); err != nil {
			return nil, err
		}
	}
	return u.root.OpenFile(filepath.FromSlash(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// safePath makes a relative path of a key, whose slashes stand between folders.
func safePath(key []byte) string {
	var parts []string
	for part := range bytes.SplitSeq(key, []byte{'/'}) {
		if len(part) == 0 || string(part) == "." {
			continue
		}
		if len(parts) > maxNameDepth {
			parts = parts[:maxNameDepth]
		}
		parts = append(parts, safeName(part))
	}
	return strings.Join(parts, "/")
}

// safeName writes %XX for each byte that some system or terminal takes for more than
// part of a name, and for a leading dot, so that data cannot plant "..", ".git" or the like.
func safeName(part []byte) string {
	var name []byte
	for len(part) > 0 && len(name) < maxNamePart {
		c, size := utf8.DecodeRune(part)
		if c == utf8.RuneError || !unicode.IsGraphic(c) || strings.ContainsRune(`%\:*?"<>|`, c) || c == '.' && len(name) == 0 {
			name, size = fmt.Appendf(name, "%%%02X", part[0]), 1
		} else {
			name = append(name, part[:size]...)
		}
		part = part[size:]
	}
	return string(name)
}
