package denoise

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
)

const (
	// maxFile holds maxPixels of 16-bit colour, uncompressed.
	maxFile = 9 * maxPixels
	// pixelsPerByte is the most that a byte can stand for: deflate packs at most
	// 1,032 bytes into one, and a byte holds eight pixels.
	pixelsPerByte = 8 * 1032
)

// ReadPNG decodes a PNG file, but first refuses one that claims more pixels
// than maxPixels or than it can hold. The name is for messages.
func ReadPNG(r io.Reader, name string) (image.Image, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	damaged := func(cause error) error {
		return fmt.Errorf("%s: not a whole PNG image (%w); save it again as PNG", name, cause)
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if config.Width*config.Height/pixelsPerByte > len(data) {
		return nil, damaged(io.ErrUnexpectedEOF)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, damaged(err)
	}
	return img, nil
}
