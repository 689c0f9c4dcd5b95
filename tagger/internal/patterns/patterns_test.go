package patterns

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func found(typ, text string) (all []string) {
	for start, end := range ByType[typ](text) {
		all = append(all, text[start:end])
	}
	return slices.Compact(all)
}

func TestFindsWholeThings(t *testing.T) {
	for typ, things := range map[string][]string{
		"EMAIL": {"ann@example.com", "Ann.O'Neill+tax@mail.example.co.uk", "zoë@bücher.example", "a_1@x-y.org"},
		"URL": {
			"https://example.com/a?b=c&d=e#f", "http://example.org/wiki/Osk_(river)", "www.example.museum", "WWW.EXAMPLE.COM", "example.com",
			"Example.com/Docs", "shop.example.co.uk/cart?id=7", "ftp://192.0.2.1/pub", "example.com:8080/x",
		},
		"IP": {"192.0.2.1", "10.0.0.255", "2001:db8::1", "fe80::1ff:fe23:4567:890a", "::1", "2001:db8:0:0:0:0:2:1", "::ffff:192.0.2.1"},
		"PHONE": {
			"(555) 010-4477", "555-010-4477", "555.010.4477", "555 010 4477", "1-800-555-0199", "+1 (555) 010-4477", "+15550104477", "713/555-0104",
			"+44 20 7946 0958", "+44 (0)20 7946 0958", "020 7946 0958", "07700 900123", "(02) 5550 1234", "+33 1 99 00 12 34", "01 99 00 12 34",
			"+49-30-901820", "+91 98765 43210", "555-010-4477 ext. 12", "555-010-4477x12", "555\u2011010\u20114477",
		},
		"CARD": {"4111111111111111", "4111 1111 1111 1111", "5500-0000-0000-0004", "3782 822463 10005", "4111 1111\n1111 1111", "4222222222222"},
		"IBAN": {"GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "NO93 8601 1117 947", "BE68 5390 0754 7034", "gb82west12345698765432"},
	} {
		for _, thing := range things {
			for _, frame := range []string{"%s", "See %s.", "(%s), or", "<%s>", "“%s”", "é: %s\n2 days"} {
				text := fmt.Sprintf(frame, thing)
				assert.Equal(t, []string{thing}, found(typ, text), text)
			}
		}
	}
}

func TestLeavesLookalikes(t *testing.T) {
	for typ, texts := range map[string][]string{
		"EMAIL": {"@ann", "ann@home", "3@4.50", "a@.com"},
		"URL":   {"main.py", "README.md", "Amazon.com", "ann@example.com", "ann.net@example.com", "e.g.", "the end.Next", "3.14", "Note:this"},
		"IP":    {"256.1.1.1", "1.2.3", "1.2.3.4.5", "version 1.2.3.4", "v1.2.3.4", "12:30:45", "std::bad", "00:1a:2b:3c:4d:5e", "1.2.3.4567"},
		"PHONE": {
			"2019-2020", "500-1000", "2024-01-15", "01-02-2024 1030", "1,234,567,890", "123-45-6789", "978-0-306-40615-7", "5550104477", "+3.14159265358",
			"call on 2024-01-15", "1 200 300 400 000", "4111 1111 1111 1111", "A555-010-4477", "192.168.100.1000.1",
		},
		"CARD": {"4111 1111 1111 1112", "0.4111111111111111", "1111111111111117", "41111111111111110000", "A4111111111111111"},
		"IBAN": {"GB82 WEST 1234 5698 7654 33", "XGB82WEST12345698765432", "GB82 WEST"},
	} {
		for _, text := range texts {
			assert.Empty(t, found(typ, text), "%s in %s", typ, text)
		}
	}
}

func TestWordsAroundANumber(t *testing.T) {
	for _, c := range [][3]string{
		{"PHONE", "Call me at 555-0104 today", "555-0104"},
		{"PHONE", "Tel.: 5550104477", "5550104477"},
		{"PHONE", "555-010-4477 555-010-4478", "555-010-4477|555-010-4478"},
		{"PHONE", "+1 555 010 4477 24 hours a day", "+1 555 010 4477"},
		{"PHONE", "tel:5550104477 555.010.4478", "555.010.4478|5550104477"},
		{"PHONE", "In 2019 555-010-4477 rang", "555-010-4477"},
		{"CARD", "4111 1111 1111 1111 12/27", "4111 1111 1111 1111"},
		{"CARD", "no. 7 4111 1111 1111 1111", "4111 1111 1111 1111"},
		{"IBAN", "BE68 5390 0754 7034 BIC GKCCBEBB", "BE68 5390 0754 7034"},
		{"IP", "at 192.0.2.1:8080 and 10.0.0.0/8", "192.0.2.1|10.0.0.0"},
		{"IP", "host:192.0.2.1 10.0.0.1-10.0.0.9", "192.0.2.1|10.0.0.1|10.0.0.9"},
		{"EMAIL", "mailto:ann@example.com,bo@example.org", "ann@example.com|bo@example.org"},
	} {
		assert.Equal(t, c[2], strings.Join(found(c[0], c[1]), "|"), c[1])
	}
}

func TestChecksumsAgainstTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		number := fmt.Sprintf("%016d", random.Int64N(1e16))
		sum := 0
		for i, digit := range number {
			if i%2 == 0 {
				digit = rune("0246813579"[digit-'0'])
			}
			sum += int(digit - '0')
		}
		require.Equal(t, sum%10 == 0, passesLuhn(number), number)

		whole, _ := new(big.Int).SetString(number[2:]+"1314"+number[:2], 10) // D is 13, and E is 14
		require.Equal(t, whole.Mod(whole, big.NewInt(97)).Int64() == 1, passesMod97("DE"+number), number)
	}
}

func FuzzFinders(f *testing.F) {
	f.Add("a@b.co www.x.y/z ::1 +1 555 010 4477x1 4111 1111 1111 1111 GB82 WEST 1234 5698 7654 32 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		for typ, find := range ByType {
			for start, end := range find(text) {
				require.True(t, 0 <= start && start < end && end <= len(text), "%s at %d to %d", typ, start, end)
			}
		}
	})
}
