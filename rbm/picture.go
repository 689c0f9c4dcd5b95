package rbm

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/advice"
)

const (
	maxTiles = 256 // in one grid
	tileSide = 56  // tiles are enlarged to about this many pixels
)

var errNoImage = advice.Errorf("the model does not know the shape of its images; train it with one, as in %v 28x28", advice.Image)

// DrawFilters returns a grid of each hidden unit's weights, with zero as mid-grey;
// a convolutional model gets a grid for each bank. A grid holds the first 256.
func (m *Model) DrawFilters() (image.Image, error) {
	im, banks := m.spec.Image, m.spec.Filters
	if im == (Image{}) || m.spec.Kind == WordWindow {
		return nil, errNoImage
	}
	if banks == nil {
		banks = []FilterBank{{m.spec.Hidden, im.Height, im.Width}}
	}
	var grids []*image.RGBA
	weights := m.Parameters().Weights
	for _, bank := range banks {
		tiles := make([][]float32, min(bank.Count, maxTiles))
		for f := range tiles {
			var largest float32 = math.SmallestNonzeroFloat32
			for i := range bank.size(im) {
				w := weights[i*bank.Count+f]
				tiles[f], largest = append(tiles[f], w), max(largest, abs(w))
			}
			rescale(tiles[f], -largest, largest)
		}
		weights = weights[bank.Count*bank.size(im):]
		grids = append(grids, drawGrid(tiles, Image{bank.Height, bank.Width, im.Channels}))
	}
	return stack(grids), nil
}

// Draw returns a grid of the first 256 rows, which must be images. Black and
// white are the values that one in a hundred lie beyond.
func (m *Matrix) Draw() (image.Image, error) {
	if m.Image == (Image{}) {
		return nil, errNoImage
	}
	spec := Spec{Visible: m.Columns, Image: m.Image}
	if err := spec.completeImage(); err != nil {
		return nil, err
	}
	if m.Len() == 0 {
		return nil, errNoData
	}
	values := slices.Clone(m.Values[:min(m.Len(), maxTiles)*m.Columns])
	sorted := slices.Sorted(slices.Values(values))
	low, high := sorted[len(sorted)/100], sorted[len(sorted)-1-len(sorted)/100]
	if low == high {
		low, high = sorted[0], sorted[len(sorted)-1]
	}
	rescale(values, low, high)
	return drawGrid(slices.Collect(slices.Chunk(values, m.Columns)), spec.Image), nil
}

// rescale maps low to 0 and high to 1.
func rescale(x []float32, low, high float32) {
	for i, v := range x {
		x[i] = 0
		if v > low {
			x[i] = min(1, (v-low)/(high-low))
		}
	}
}

func drawGrid(tiles [][]float32, im Image) *image.RGBA {
	const gap = 2
	zoom, columns := max(1, tileSide/max(im.Height, im.Width)), int(math.Ceil(math.Sqrt(float64(len(tiles)))))
	cell := image.Pt(im.Width*zoom+gap, im.Height*zoom+gap)
	grid := blankPicture(columns*cell.X+gap, (len(tiles)+columns-1)/columns*cell.Y+gap)
	for k, tile := range tiles {
		left, top := k%columns*cell.X+gap, k/columns*cell.Y+gap
		for y := range im.Height * zoom {
			for x := range im.Width * zoom {
				grid.SetRGBA(left+x, top+y, colour(tile[(y/zoom*im.Width+x/zoom)*im.Channels:][:im.Channels]))
			}
		}
	}
	return grid
}

// colour reads three channels as red, green and blue, and averages any others.
func colour(channels []float32) color.RGBA {
	level := func(x float32) uint8 { return uint8(255*x + 0.5) }
	if len(channels) == 3 {
		return color.RGBA{level(channels[0]), level(channels[1]), level(channels[2]), 255}
	}
	grey := level(float32(sum(channels)) / float32(len(channels)))
	return color.RGBA{grey, grey, grey, 255}
}

func blankPicture(width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	return picture
}

// stack sets pictures one below another.
func stack(pictures []*image.RGBA) image.Image {
	width, height := 0, 0
	for _, p := range pictures {
		width, height = max(width, p.Rect.Dx()), height+p.Rect.Dy()
	}
	all, top := blankPicture(width, height), 0
	for _, p := range pictures {
		draw.Draw(all, p.Rect.Add(image.Pt(0, top)), p, image.Point{}, draw.Src)
		top += p.Rect.Dy()
	}
	return all
}
