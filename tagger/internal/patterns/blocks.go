package patterns

import (
	"iter"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// The numbers of a Chinese or Japanese address, and then any building with its room.
var blockNumbers = lazy.Regexp(`^(?:[\d一二三四五六七八九十]+(?:丁目|番地|[番号號弄栋幢])|\d+-\d+)` +
	`(?:[-の之]?[\d一二三四五六七八九十]+(?:番地|号楼|号室|单元|[番号號弄巷栋幢座楼樓层室階])|[-の之]?\d+)*(?: ?[\p{Katakana}\p{Han}ーA-Z]+ ?\d+(?:号室|[室層层階F]))?`)

// blocks finds Chinese and Japanese addresses: a run of names with a district or a road, and then numbers.
func blocks(text string) iter.Seq2[int, int] {
	const divisions, wordsBefore = "市区區县縣郡町村镇鎮乡鄉路街道巷同", "在于於是到为為往至从從址寄的了住"
	isNumeral := func(r rune) bool {
		return chars.IsDigit(r) || strings.ContainsRune("一二三四五六七八九十", r)
	}
	isInPlace := func(r rune) bool {
		return chars.IsUnspaced(r) && !unicode.Is(unicode.Hiragana, r) && !strings.ContainsRune(wordsBefore, r)
	}
	return refined(literal("丁目", "番", "号", "號", "弄", "栋", "幢", "-")(text), func(at, _ int) (start, end int) {
		from := max(0, at-addressReach)
		number := from + runStart(text[from:], at-from, isNumeral)
		place := strings.TrimSuffix(strings.TrimSuffix(text[from:number], "巷"), " ")
		start = from + runStart(place, runStart(place, len(place), chars.IsDigit), isInPlace)
		if number == at || !strings.ContainsAny(text[start:number], divisions) {
			return 0, 0
		}
		end = number + len(blockNumbers().FindString(ahead(text, number, addressReach)))
		if end == number || strings.ContainsRune("线線年月日人歳岁", chars.First(text[end:])) { // a railway, or a range
			return 0, 0
		}
		return start, end
	})
}
