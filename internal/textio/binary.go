package textio

import (
	"errors"
	"strings"
)

// binaries lists the magic numbers of files that are often taken for text.
var binaries = []struct {
	offset        int
	magic, advice string
}{
	{0, "PK\x03\x04", "a zip archive or a spreadsheet (xlsx, ods); unpack it, or save it as CSV"},
	{0, "\xd0\xcf\x11\xe0", "an xls or doc file; save it as CSV or as text"},
	{0, "\xfd7zXZ\x00", "compressed with xz; unpack it, or use gzip"},
	{0, "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{4, "1AY&SY", "compressed with bzip2; unpack it, or use gzip"}, // after "BZh" and the level
	{0, "7z\xbc\xaf", "a 7z archive; unpack it"},
	{257, "ustar\x00", "a tar archive; unpack it"},
	{257, "ustar  \x00", "a tar archive; unpack it"},
	{0, "PAR1\x15", "Parquet; export JSON lines, as Dataset.to_json does"},
	{0, "ARROW1\x00", "Arrow; export JSON lines, as Dataset.to_json does"},
}

// refuseBinary names the kind of a file that starts with head, if it is no text.
func refuseBinary(head string) error {
	for _, b := range binaries {
		if strings.HasPrefix(head[min(b.offset, len(head)):], b.magic) {
			return errors.New("not text but " + b.advice)
		}
	}
	return nil
}
