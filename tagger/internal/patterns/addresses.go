package patterns

import (
	"iter"
	"net/mail"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/xurls/v2"
)

// lazyRegexp compiles an expression when it is first used, so that no process pays for it at its start.
func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// matchesIn yields what an expression finds in each of some ranges of a text.
func matchesIn(text string, ranges iter.Seq2[int, int], re func() *regexp.Regexp, accept func(start, end int) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from, to := range ranges {
			for _, match := range re().FindAllStringIndex(text[from:to], -1) {
				start, end := from+match[0], from+match[1]
				if accept(start, end) && !yield(start, end) {
					return
				}
			}
		}
	}
}

// mayBeInAddress is false for spaces, and for the quotes and dashes of print.
func mayBeInAddress(r rune) bool { return '!' <= r && r <= '~' || isAlphanumeric(r) }

var emailPattern = lazyRegexp(`[\pL\pN_](?:[\pL\pM\pN_%+'-]|\.[\pL\pN_%+'-])*@(?:[\pL\pM\pN-]+\.)+\pL{2,}`)

func emails(text string) iter.Seq2[int, int] {
	return matchesIn(text, runs(text, "@", mayBeInAddress), emailPattern, func(start, end int) bool {
		_, err := mail.ParseAddress(text[start:end])
		return err == nil && !strings.HasSuffix(text[:start], "://")
	})
}

// commonDomains end the hosts that are taken without a scheme or "www". Many
// others are also words, or the endings of files.
var commonDomains = strings.Fields("com org net edu gov mil int info biz io co ai app dev ly tv eu uk de fr nl ch se dk es ru cn jp kr au nz ca br mx za ie")

var hostPattern = lazyRegexp(`(?i)(?:[\pL\pN][\pL\pN-]*\.)+\pL{2,}`)

func urls(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from, to := range runs(text, ".:", mayBeInAddress) {
			for start, end := range urlsInWord(text[from:to]) {
				if !yield(from+start, from+end) {
					return
				}
			}
		}
	}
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

var portPattern = lazyRegexp(`^(?::\d|\?\w)`)

// isBareHost leaves out a host with capitals and no path, as "Amazon.com" is a name.
func isBareHost(word string, start, end int) bool {
	host := strings.ToLower(word[start:end])
	if strings.HasSuffix(word[:start], "@") || strings.HasPrefix(word[end:], "@") {
		return false
	}
	isPlain := host == word[start:end] || strings.HasPrefix(word[end:], "/")
	return strings.HasPrefix(host, "www.") || isPlain && slices.Contains(commonDomains, host[strings.LastIndexByte(host, '.')+1:])
}

var (
	ipPattern = lazyRegexp(`(?:[[:xdigit:]]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[[:xdigit:]]{1,4}|:)?|\d{1,3}(?:\.\d{1,3}){3}`)
	// numbering matches what comes before a number that only looks like an address.
	numbering = lazyRegexp(`(?i)(?:\b(?:version|ver|v|release|build|section|clause|paragraph|EC)|§)[.:]?\s*$`)
)

func mayBeInIP(r rune) bool { return strings.ContainsRune(".:0123456789abcdefABCDEF", r) }

func ips(text string) iter.Seq2[int, int] {
	candidates := func(yield func(start, end int) bool) {
		for start, end := range runs(text, ".:", mayBeInIP) {
			run := text[start:end]
			hasEnoughParts := strings.Count(run, ".") > 2 || strings.Count(run, ":") > 1
			if hasEnoughParts && !yield(start, end) {
				return
			}
		}
	}
	return matchesIn(text, candidates, ipPattern, func(start, end int) bool {
		_, err := netip.ParseAddr(text[start:end])
		isAddress := err == nil && strings.ContainsFunc(text[start:end], isDigit)
		return isAddress && standsAlone(text, start, end, ".") && !numbering().MatchString(textBefore(text, start))
	})
}
