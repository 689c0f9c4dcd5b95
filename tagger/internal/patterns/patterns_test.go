package patterns

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

func found(typ, text string) (all []string) {
	seen := map[[2]int]bool{}
	for _, m := range Find(text, map[string]bool{typ: true}) {
		start, end := m.Start, m.End
		if !seen[[2]int{start, end}] {
			all, seen[[2]int{start, end}] = append(all, text[start:end]), true
		}
	}
	return all
}

func TestFindsWholeThings(t *testing.T) {
	for typ, things := range map[string][]string{
		"EMAIL": {"ann@example.com", "Ann.O'Neill+tax@mail.example.co.uk", "zoë@bücher.example", "a_1@x-y.org", "o’brien@example.com", "用户@例子.公司", "ann[at]example.com", "ann dot lee at example dot com"},
		"URL": {
			"https://example.com/a?b=c&d=e#f", "http://example.org/wiki/Osk_(river)", "www.example.museum", "WWW.EXAMPLE.COM", "example.com",
			"Example.com/Docs", "shop.example.co.uk/cart?id=7", "ftp://192.0.2.1/pub", "example.com:8080/x",
		},
		"IP": {"192.0.2.1", "10.0.0.255", "2001:db8::1", "fe80::1ff:fe23:4567:890a", "::1", "2001:db8:0:0:0:0:2:1", "::ffff:192.0.2.1"},
		"PHONE": {
			"(555) 010-4477", "555-010-4477", "555.010.4477", "555 010 4477", "1-800-555-0199", "+1 (555) 010-4477", "+15550104477", "713/555-0104",
			"+44 20 7946 0958", "+44 (0)20 7946 0958", "020 7946 0958", "07700 900123", "(02) 5550 1234", "+33 1 99 00 12 34", "01 99 00 12 34",
			"+49-30-901820", "+91 98765 43210", "555-010-4477 ext. 12", "555-010-4477x12", "555\u2011010\u20114477",
			"(21) 95550-0142", "+43 1 555012345", "0044 20 7946 0958", "98765 43210", "912 345 678", "138 0013 8000", "202-555-\n0147", "+999 555 0104", "555-0134", "1-800-FLOWERS", "1-888-555-HELP",
			"001-555-010-4477x12345", "(555)010-4477", "+44(0)1632 960123", "(01632) 960 123", "+49(0) 305550123", "(0305) 550123", "+34 912 34 56 78", "08-555 01 23",
			"two zero two, five five five, zero one four three", "Null drei null fünf fünf fünf eins zwei",
		},
		"CARD": {"4111111111111111", "4111 1111 1111 1111", "5500-0000-0000-0004", "3782 822463 10005", "4111 1111\n1111 1111", "4222222222222",
			"4012.8888.8888.1881", "40128888 88881881", "4012 - 8888 - 8888 - 1881"},
		"IBAN": {"GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "NO93 8601 1117 947", "BE68 5390 0754 7034", "gb82west12345698765432",
			"GB82 WEST 123456 98765432", "de89 3704 0044 0532 0130 00", "DE 89 37040044 0532013000", "DE89-3704-0044-0532-0130-00"},
		"MAC":     {"00:00:5e:00:53:af", "00-00-5E-00-53-AF", "0000.5e00.53af"},
		"DATE":    {"1987-06-23", "1987/6/23", "23.06.1987", "6/23/87", "23-06-87", "23-Jun-1987", "1987年6月23日"},
		"ID":      {"900-55-0142", "900 55 0142", "QQ 12 34 56 C", "QQ123456C", "X0000001", "EMP-2023-0041", "19124/02", "7076/05", "48211937", "123e4567-e89b-12d3-a456-426614174000", "1HGCM82633A004352"},
		"ADDRESS": {"LS9 9ZZ", "SW1A 1AA", "K1A 0B1"},
		"USER":    {"@ann_lee", "u/ann-lee86"},
		"SECRET": {
			"kq7Zt0aVx93LmPw2Rn5Yb8Hc", "Maple$yrup22", "sunflower!88", "theme=dark; Path=/; Expires=Wed, 21 Oct 2026 07:28:00 GMT; HttpOnly",
			"AKIAIOSFODNN7EXAMPLE", "ghp_" + strings.Repeat("aB", 18), "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln",
			"-----BEGIN EC PRIVATE KEY-----\na2V5\n-----END EC PRIVATE KEY-----",
		},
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
		"URL":   {"main.py", "README.md", "Amazon.com", "ann@example.com", "ann.net@example.com", "e.g.", "the end.Next", "3.14", "Note:this", `<a xmlns:x="http://example.org/ns">`},
		"IP":    {"256.1.1.1", "1.2.3", "1.2.3.4.5", "version 1.2.3.4", "v1.2.3.4", "12:30:45", "std::bad", "00:1a:2b:3c:4d:5e", "1.2.3.4567", "rows[::2]", "rows[::1]", "m[1::2, ::1]", "m[1000::2]"},
		"PHONE": {
			"2019-2020", "500-1000", "2024-01-15", "01-02-2024 1030", "1,234,567,890", "123-45-6789", "978-0-306-40615-7", "5550104477", "+3.14159265358",
			"call on 2024-01-15", "1 200 300 400 000", "4111 1111 1111 1111", "A555-010-4477", "192.168.100.1000.1",
			"310 420 1250 ms", "12 345 678", "$912 345 678", "10 20 30 40", "44199-1234", "2019 2020 2021", "account 0123456789", "one two three",
		},
		"CARD": {"4111 1111 1111 1112", "0.4111111111111111", "1111111111111117", "41111111111111110000", "A4111111111111111", "20240115093005_add"},
		"IBAN": {"GB82 WEST 1234 5698 7654 33", "XGB82WEST12345698765432", "GB82 WEST"},
		"MAC":  {"12:30:45", "00:00:5e:00:53:af:01:02"},
		"DATE": {"2.14.1", "1/2", "13/13/2020", "10.1.12.20", "version 10.11.12", "2024-01-15T09:30:05Z", "2024-01-15 09:30:05", "1-2-3"},
		"ID": {
			"Error 404 in version 2.14.1, step 12", "20240115093005_add_users.sql", "1700000000", "1048576 bytes", "size=1048576", "$1234567", "3.14159265", "2019-2020", "10000-20000",
			"2004/05", "0x80070057", "C220301EUR15230,45", "+15550104477", "CVE-2021-44228", "COVID-19", "the patient is 65-year-old", "policy 2024", "account of 12,500", "555-010-4477", "2024-01-15", "978-0-306-40615-7", "2019 2020 2021", "x86_64",
		},
		"ADDRESS": {"about 44199", "A4 paper"},
		"USER":    {"ann@example.com", "@param x", "meet @5pm", "menu/item", "the user logged in", "Login: please try again"},
		"SECRET": {
			"internationalization_settings_v2", "/usr/lib/x86_64-linux-gnu/libc.so.6", "Reset your password: click the link", "password=null", "Password: ********", "token: expired",
			"the password is required", "sk-learn-is-a-library-for-python", "https://example.com:8080/a@b", "pin 2 to the board",
			"#summer2024", "US$300million", "ann1986@example.com", "?page=12&sort=up", "a=1; b=2", "getV2Id(x1)", "FY2023_Q4d", "N1*ST*Dock4b",
		},
		"PER": {"He lives in 北京"},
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
		{"PHONE", "tel:5550104477 555.010.4478", "5550104477|555.010.4478"},
		{"PHONE", "In 2019 555-010-4477 rang", "555-010-4477"},
		{"CARD", "4111 1111 1111 1111 12/27", "4111 1111 1111 1111"},
		{"CARD", "no. 7 4111 1111 1111 1111", "4111 1111 1111 1111"},
		{"IBAN", "BE68 5390 0754 7034 BIC GKCCBEBB", "BE68 5390 0754 7034"},
		{"IP", "at 192.0.2.1:8080 and 10.0.0.0/8", "192.0.2.1|10.0.0.0"},
		{"IP", "host:192.0.2.1 10.0.0.1-10.0.0.9", "192.0.2.1|10.0.0.1|10.0.0.9"},
		{"EMAIL", "mailto:ann@example.com,bo@example.org", "ann@example.com|bo@example.org"},
		{"EMAIL", "status=on|email=ann@example.com|plan=gold", "ann@example.com"},
		{"EMAIL", "请发邮件到ann@example.com谢谢你", "ann@example.com"},
		{"URL", "见https://example.com/a谢谢 https://example.org/wiki/北京", "https://example.com/a|https://example.org/wiki/北京"},
		{"IP", "[IPv6:2001:db8::1] addr:2001:db8::2 2001:db8::3: refused [::1]:80", "2001:db8::1|2001:db8::2|2001:db8::3|::1"},
		{"MAC", "MAC:00:00:5e:00:53:af.", "00:00:5e:00:53:af"},
		{"PHONE", "My number is 2025550143.", "2025550143"},
		{"PHONE", "Teléfono: 926232991", "926232991"},
		{"PHONE", "我的电话是13800138000谢谢", "13800138000"},
		{"CARD", "my credit card 4012-8888-8888-1818 please", "4012-8888-8888-1818"},
		{"IBAN", "IBAN: GB82 WEST 1234 5698 7654 33 BIC", "GB82 WEST 1234 5698 7654 33"},
		{"DATE", `"dob": "1987-06-23T04:00:00Z", born 19870623`, "1987-06-23T04:00:00Z|19870623"},
		{"ID", "account 4417, **Patient ID:** 88-213, licence plate ABC 123, Kontonummer lautet 12 345 67", "4417|88-213|ABC 123|12 345 67"},
		{"ID", `{"accountNumber": "55120"} <ssn>5512 0</ssn>`, "55120|5512 0"},
		{"ID", "COM+2125550187:TE (no. 131/02)", "2125550187|131/02"},
		{"ID", "My PIN is four four one seven.", "four four one seven"},
		{"ADDRESS", "Dunmere, OH 44199-1234; zip code: 44199", "44199-1234|44199"},
		{"SECRET", "password Tr0ub4dor&3, CVV 123. PIN is 4417", "Tr0ub4dor&3|123|4417"},
		{"SECRET", "The PIN for that card is 4417. A password for guests would be (osk4you). A PIN was sent in 2024", "4417|osk4you"},
		{"SECRET", "密码：abc12345。", "abc12345"},
		{"SECRET", "?user=ann&pwd=hunter&next=1", "hunter"},
		{"SECRET", `{"password": "two words", "apiKey":"abc12345"} <pin>4417</pin>`, "two words|abc12345|4417"},
		{"SECRET", "**Password:** hunter\nPasswort: geheim", "hunter|geheim"},
		{"SECRET", "postgres://ann:p@ss@db/x", "p@ss"},
		{"USER", "Login mquennell86, user=ann ok\nUsername: bo.li", "mquennell86|ann|bo.li"},
		{"USER", `192.0.2.1 - mq [10/Oct/2023:13:55:36 -0700] x` + "\n192.0.2.1 - - [10/Oct/2023:13:55:36 -0700]", "mq"},
		{"USER", `/home/j.ko/a "/Users/annb" C:\Users\bo\x GET /home/index.html`, "j.ko|annb|bo"},
		{"USER", "sudo: bsmith : TTY\nmysql -h db -u carol; scp a rroe@192.0.2.1:/x; git push -u origin\n[10:02] <tko> hi", "bsmith|carol|rroe|tko"},
		{"USER", "curl -u ann:letmein x --user 'bo:a b'; docker run -u 1000:1000", "ann|bo"},
		{"SECRET", "curl -u ann:letmein x --user 'bo:a b'; docker run -u 1000:1000", "letmein|a b"},
		{"SECRET", "Open Q3_Report2024 with 5Xm)Kq2a_ or Tr4der_pw", "5Xm)Kq2a_|Tr4der_pw"},
		{"SECRET", "The security code on the back, 904, is hers. Room 120 is free", "904"},
		{"ID", "nos. 123/04, 38/04 and 771/05; file no. II K 45/01; BP 120/80", "123/04|38/04|771/05|II K 45/01"},
		{"SECRET", "Enter 465 as the CVV, then use 4TmafGA#", "4TmafGA#|465"},
		{"PHONE", "on this account, (01632) 960123", "(01632) 960123"},
		{"PHONE", "Salem, MA 01970-1234 (202) 555-0143", "(202) 555-0143"},
		{"ADDRESS", "Salem, MA 01970-1234 (202) 555-0143", "01970-1234"},
		{"USER", "PATH=/home/ann/bin:/home/bo/bin to=cy@192.0.2.1", "ann|bo|cy"},
		{"USER", "Write to j.smith@example or (ann_lee@localhost), not react@latest or bo.li@example.org. Ask root@web1.", "j.smith@example|ann_lee@localhost|root@web1"},
		{"SECRET", "mysql -u ann -pletmein shop; mysql -p shop | cp -pr a b\nsshpass -p 'a b' ssh -p22 x", "letmein|a b"},
		{"SECRET", ":72:/PIN/4417/REF/X\n:70:/PIN/1987/", "4417|1987"},
		{"PER", "to Ms. 林雅婷 before, Dear محمد علي,", "林雅婷|محمد علي"},
	} {
		assert.Equal(t, c[2], strings.Join(found(c[0], c[1]), "|"), c[1])
	}
}

// The file has libphonenumber's example of a fixed line and a mobile for each region.
func TestPhonesOfEveryPlan(t *testing.T) {
	examples, err := os.ReadFile("testdata/phones.tsv")
	require.NoError(t, err)
	var missed []string
	for line := range strings.Lines(string(examples)) {
		international, national, _ := strings.Cut(strings.TrimSpace(line), "\t")
		assert.Equal(t, []string{international}, found("PHONE", "It is "+international+"."))
		digits := chars.Count(national, chars.IsDigit)
		if digits >= shortestPhone {
			assert.Equal(t, []string{national}, found("PHONE", "Tel. "+national+"."))
		}
		if digits >= 9 && digits < len(national) && !slices.Equal([]string{national}, found("PHONE", "It is "+national+".")) {
			missed = append(missed, national)
		}
	}
	// Argentina's has a mobile prefix within it, and the other has the shape of a social security number.
	assert.Equal(t, []string{"09 15-2345-6789", "372 12 3456"}, missed)
}

func TestTypesListsEveryFinder(t *testing.T) {
	var types []string
	for _, p := range all {
		types = append(types, p.typ)
	}
	assert.Equal(t, Types, slices.Compact(types))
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
	f.Add(`pwd="a b" **token:** x1 u/ab ://a:b@c -----BEGIN PRIVATE KEY----- Dr 林 1/2/2020 id AB 12 one two six 00:00:5e:00:53:af`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range Types {
			for start, end := range OfType(typ)(text) {
				require.True(t, 0 <= start && start < end && end <= len(text), "%s at %d to %d", typ, start, end)
			}
		}
	})
}

// BenchmarkFinders shows that no input costs much more for each byte than prose.
func BenchmarkFinders(b *testing.B) {
	for _, piece := range []string{
		"On 3 May 2021 the court, which had sat for two days, heard Ms. Lee's case (no. 19124/02) and gave her $1,200. ",
		"1 ", "1", "1-", "1.", "a@", "@a", ":", "a:", "pwd=", "pwd=\"", "one ", " dot ", "AB12 ", "id 1 ", "u/", "://", "a.", "-----BEGIN PRIVATE KEY-----", "林 ", "-", "a=b; Path=/", "http://a/林",
		"$1-", "1,000", "1 May ", "1% to ", "1:11 pm ",
	} {
		text := strings.Repeat(piece, 1<<17/len(piece))
		b.Run(ahead(piece, 0, 12), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for _, typ := range slices.Concat(Types, PhraseTypes) {
					found(typ, text)
				}
			}
		})
	}
}
