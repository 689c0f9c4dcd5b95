package patterns

import (
	"iter"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/xurls/v2"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

var dotsAndColons = bytesOf(".:")

// mayBeInAddress is false for spaces, the bars between fields, and the quotes and dashes of print.
func mayBeInAddress(r rune) bool { return '!' <= r && r <= '~' && r != '|' || isAlphanumeric(r) }

func emails(text string) iter.Seq2[int, int] {
	// Each side of the @ is in a script with spaces or in one without, but not in both.
	lettersLike := func(nearest rune, marks string) func(rune) bool {
		isLetter := isAlphanumeric
		if chars.IsUnspaced(nearest) {
			isLetter = chars.IsUnspaced
		}
		return func(r rune) bool { return isLetter(r) || strings.ContainsRune(marks, r) }
	}
	return refined(literal("@")(text), func(at, after int) (start, end int) {
		local := text[runStart(text, at, lettersLike(chars.Last(text[:at]), "._%+-'’")):at]
		if i := strings.LastIndex(local, ".."); i >= 0 {
			local = local[i:]
		}
		local = strings.TrimLeft(local, ".%+-'’")
		host := text[after:runEnd(text, after, lettersLike(chars.First(text[after:]), ".-"))]
		host, _, _ = strings.Cut(host, "..")
		host = strings.TrimRightFunc(host, func(r rune) bool { return !unicode.IsLetter(r) })
		dot := strings.LastIndexByte(host, '.')
		if local == "" || dot < 1 || len(host)-dot <= 2 || strings.HasSuffix(text[:at-len(local)], "://") {
			return 0, 0
		}
		return at - len(local), after + len(host)
	})
}

var spelledEmail = lazy.Regexp(`(?i)\b[\w.+-]+(?:(?: dot | ?[\[(]dot[\])] ?)[\w+-]+)*` +
	`(?: ?[\[(]at[\])] ?[\w-]+(?:(?:\.| dot | ?[\[(]dot[\])] ?)[\w-]+)+| at [\w-]+(?:(?: dot | ?[\[(]dot[\])] ?)[\w-]+)+)`)

var spelledHints = literal(" dot ", "[at]", "(at)", "[dot]")

// spelledEmails finds "ann at example dot com" and "ann[at]example.com".
func spelledEmails(text string) iter.Seq2[int, int] {
	const reach = 80
	return refined(spelledHints(text), func(hint, _ int) (start, end int) {
		from := max(0, hint-reach)
		for _, match := range spelledEmail().FindAllStringIndex(ahead(text, from, 2*reach), -1) {
			if start, end = from+match[0], from+match[1]; start <= hint && hint < end {
				return start, end
			}
		}
		return 0, 0
	})
}

// commonDomains end the hosts that are taken without a scheme or "www". Many
// others are also words, or the endings of files.
var commonDomains = strings.Fields("com org net edu gov mil int info biz io co ai app dev ly tv eu uk de fr nl ch se dk es ru cn jp kr au nz ca br mx za ie")

var hostPattern = lazy.Regexp(`(?i)(?:[\pL\pN][\pL\pN-]*\.)+\pL{2,}`)

func urls(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from, to := range runs(text, dotsAndColons, mayBeInAddress) {
			if namesSchema(text[from:to]) {
				continue
			}
			for start, end := range urlsInWord(text[from:to]) {
				if !yield(from+start, urlEnd(text, from+end)) {
					return
				}
			}
		}
	}
}

// namesSchema holds for an attribute of XML whose value looks like an address, but only names a vocabulary.
func namesSchema(word string) bool {
	name, value, _ := strings.Cut(word, `="`)
	isSchema := name == "xmlns" || strings.HasPrefix(name, "xmlns:") || strings.HasSuffix(name, "chemaLocation") || name == "targetNamespace"
	_, rest, _ := strings.Cut(value, `"`)
	return isSchema && !strings.Contains(rest, ".")
}

// urlEnd takes in Chinese or the like where it must be part of a path or a query.
func urlEnd(text string, end int) int {
	const longest = 512
	if !chars.IsUnspaced(chars.First(text[end:])) || !strings.ContainsRune("/=", chars.Last(text[:end])) {
		return end
	}
	return end + runEnd(ahead(text, end, longest), 0, func(r rune) bool { return chars.IsUnspaced(r) || mayBeInAddress(r) })
}

// urlsInWord looks in a text without spaces.
func urlsInWord(word string) iter.Seq2[int, int] {
	const scheme, shortestHost = "http://", len("t.co")
	return func(yield func(start, end int) bool) {
		if strings.Contains(word, "://") {
			for _, match := range xurls.Strict().FindAllStringIndex(word, -1) {
				if !yield(match[0], match[1]) {
					return
				}
			}
			return
		}
		if len(word) < shortestHost || !strings.Contains(strings.TrimRightFunc(word, unicode.IsPunct), ".") {
			return
		}
		for done := 0; ; {
			host := hostPattern().FindStringIndex(word[done:])
			if host == nil {
				return
			}
			start, end := done+host[0], done+host[1]
			if isBareHost(word, start, end) {
				if strings.HasPrefix(word[end:], "/") || portPattern().MatchString(word[end:]) {
					end = start + len(xurls.Strict().FindString(scheme+word[start:])) - len(scheme)
				}
				if !yield(start, end) {
					return
				}
			}
			done = max(end, done+host[1])
		}
	}
}

var portPattern = lazy.Regexp(`^(?::\d|\?\w)`)

// isBareHost leaves out a host with capitals and no path, as "Amazon.com" is a name.
func isBareHost(word string, start, end int) bool {
	host := strings.ToLower(word[start:end])
	if strings.HasSuffix(word[:start], "@") || strings.HasPrefix(word[end:], "@") {
		return false
	}
	isPlain := host == word[start:end] || strings.HasPrefix(word[end:], "/")
	return strings.HasPrefix(host, "www.") || isPlain && slices.Contains(commonDomains, host[strings.LastIndexByte(host, '.')+1:])
}

var ipSet = bytesOf(digits + ".:abcdefABCDEF")

func ipv4s(text string) iter.Seq2[int, int] {
	isPart := func(r rune) bool { return chars.IsDigit(r) || r == '.' }
	return refined(runs(text, digitSet, isPart), func(from, to int) (start, end int) {
		address := strings.TrimLeft(text[from:to], ".")
		start = to - len(address)
		address = strings.TrimRight(address, ".")
		end = start + len(address)
		isNumbering := func() bool {
			return cueBefore(text, start) == publicCue || chars.Last(strings.TrimSuffix(text[:start], " ")) == '§'
		}
		if !isIPv4(address) || !standsAlone(text, start, end, "") || isNumbering() || strings.HasSuffix(text[:start], "::ffff:") {
			return 0, 0
		}
		return start, end
	})
}

// isIPv4 allows leading zeros, as some devices print them.
func isIPv4(text string) bool {
	if strings.Count(text, ".") != 3 {
		return false
	}
	for part := range strings.SplitSeq(text, ".") {
		if !hasShape(part, "9", "99", "999") || len(part) == 3 && part > "255" {
			return false
		}
	}
	return true
}

var colons = bytesOf(":")

// ipv6s tries each run whole, and then without a label before it and a port or a colon after it.
func ipv6s(text string) iter.Seq2[int, int] {
	return refined(runs(text, colons, ipSet.has), func(from, to int) (int, int) {
		run := strings.TrimRight(text[from:to], ".")
		if strings.Count(run, ":") < 2 {
			return 0, 0
		}
		for _, start := range []int{from, from + strings.IndexByte(run, ':') + 1} {
			for _, end := range []int{from + len(run), from + strings.LastIndexByte(run, ':')} {
				if isIPv6(text, start, end) {
					return start, end
				}
			}
		}
		return 0, 0
	})
}

// isIPv6 leaves out the slices of programs, such as rows[::2] and grid[1::2, ::3].
func isIPv6(text string, start, end int) bool {
	address := text[start:end]
	if parsed, err := netip.ParseAddr(address); err != nil || !parsed.Is6() || !strings.ContainsFunc(address, chars.IsDigit) || !standsAlone(text, start, end, "") {
		return false
	}
	if strings.Count(address, ":") > 2 || strings.IndexByte(address, ':') == 4 && strings.ContainsFunc(address, isLetter) {
		return true
	}
	before, isIndex := strings.CutSuffix(text[:start], "[")
	isIndex = isIndex && (isAlphanumeric(chars.Last(before)) || strings.ContainsRune(")]", chars.Last(before))) || !isIndex && chars.First(text[end:]) == ']'
	return !isIndex && (address == "::1" || strings.IndexByte(address, ':') == 4)
}

var macSeparators = bytesOf(":-.")

func macs(text string) iter.Seq2[int, int] {
	isPart := func(r rune) bool { return hexSet.has(r) || macSeparators.has(r) }
	return refined(runs(text, macSeparators, isPart), func(from, to int) (start, end int) {
		end = from + len(strings.TrimRight(text[from:to], ":-."))
		for _, shape := range []string{"FF:FF:FF:FF:FF:FF", "FF-FF-FF-FF-FF-FF", "FFFF.FFFF.FFFF"} {
			start = end - len(shape)
			// The run may start within a label, as in "MAC:".
			isLonger := start-3 >= from && hasShape(text[start-3:start-1], "FF") && !isAlphanumeric(chars.Last(text[:start-3]))
			if start >= from && hasShape(text[start:end], shape) && !isLonger && standsAlone(text, start, end, "") {
				return start, end
			}
		}
		return 0, 0
	})
}
