package patterns

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A cue is what a word says of a value beside it.
type cue uint8

const (
	noCue  cue = iota
	filler     // may stand between a cue and its value
	numberCue
	phoneCue
	cardCue
	ibanCue
	idCue
	postcodeCue
	birthCue
	pinCue
	passwordCue
	tokenCue
	userCue
	titleCue
	publicCue // the number is a version, a size, or the place of something in a book
	unitCue   // comes after a measurement
)

// cueWords are in small letters. Two words are written as one, as in "apikey".
var cueWords = map[cue]string{
	filler: `is was are which s it its be been has will now as at on to of me us him her them my your his their our the new set changed reset code value ending ends in with file
		ist lautet unter est le au de du es el al do da é è il di het mijn op van
		die der hat la o a porte heeft серия`,
	numberCue: `number numbers no nos nr num nº n° n nummer numéro número numero номер ref reference nro`,
	phoneCue: `phone telephone cellphone tel ph fax mobile cell call dial ring text sms whatsapp hotline landline mynumber yournumber hisnumber hernumber contactnumber
		reachme reachus telefon telefonnummer handy handynummer mobil rufnummer téléphone tél portable teléfono telefono tfno tlf móvil celular telefone telemóvel cellulare
		telefoon telefoonnummer mobiel телефон тел 电话 電話 手机 手機 携帯 传真`,
	cardCue: `card cards cc visa mastercard amex creditcard cardnumber karte kreditkarte kartennummer kreditkartennummer carte bancaire tarjeta crédito cartão carta credito
		kaart карта карты 卡号 卡號 信用卡 カード`,
	ibanCue: `iban`,
	idCue: `id ids identifier identification identity ssn socialsecurity sin nino ni insurance nhs medicare medicaid passport licence license dl plate vin imei serial account acct
		routing aba bban sortcode mrn medicalrecord recordnumber patient member membership policy subscriber beneficiary healthplan badge certificate tin ein itin tax taxpayer vat npi
		aadhaar idcard identitycard casenumber caseno fileno plotno plotnos docket claim registration uid konto kontonummer ausweis ausweisnummer personalausweis reisepass passnummer steuernummer versichertennummer
		kundennummer sozialversicherungsnummer kennzeichen passeport compte sécu sociale nir ipp matricule immatriculation dni nie nif nhc nass cuenta pasaporte seguridadsocial
		matrícula cpf cnpj rg conta passaporte fiscale conto passaporto targa bsn rekening rekeningnummer paspoort kenteken паспорт снилс инн счёт счет
		fiscal allocataire dossier expediente episodio idnr svnr ahv siret nda immatriculée curp rut cuit cuil cédula cif cipa afiliación ncol nºcol colegiado nis niss cnh pis placa nºutente deutente partitaiva sanitaria patente
		паспорта полис омс огрн удостоверение 身分證 社保 保険証 年金 個人番号 身份证 身份證 护照 護照 账号 帳號 账户 口座 旅券 免許 マイナンバー`,
	postcodeCue: `zip zipcode postcode postal plz postleitzahl cp cep индекс 邮编 郵便番号`,
	birthCue:    `dob born birth birthdate birthday geboren geburtsdatum naissance nacimiento nascimento nascita geboortedatum рождения`,
	pinCue: `pin pins cvv cvc csc otp cvn securitycode verificationcode verificationvalue accesscode timecode geheimzahl prüfnummer cryptogramme pincode пин
		验证码 驗證碼 暗証番号`,
	passwordCue: `password passwords passwd pwd pw passcode passphrase passwort kennwort passe mdp contraseña senha wachtwoord пароль 密码 密碼 パスワード`,
	tokenCue:    `token secret pass apikey accesskey secretkey privatekey licensekey authkey encryptionkey bearer authorization auth cookie session sessionid sid csrf jwt credential credentials clave`,
	userCue: `user username login handle screenname gamertag benutzer benutzername identifiant utilisateur usuario usuário utente gebruikersnaam логин
		用户名 ユーザー名`,
	titleCue: `mr mrs ms miss mx dr prof professor sir madam dear name named herr frau mme monsieur madame sr sra señor señora sig dhr mevr`,
	publicCue: `version ver v release build section clause paragraph article chapter page pages line step ec isbn issn doi rfc iso iec cve commit revision sha checksum port pid
		size length bytes count total amount balance price offset duration elapsed time timestamp ts population revenue revenues income assets principal usd eur gbp chf`,
	unitCue: `ms ns µs sec secs seconds minutes hours days years bytes kb mb gb tb kib mib gib px hz khz mhz fps rpm mm cm km kg mg ml miles metres meters tons tonnes
		rows items records times people units points shares tokens words dollars euros euro pounds usd eur gbp chf percent million billion`,
}

// A cueTable finds cues by their words, and lists those that are written without spaces around them.
type cueTable struct {
	before   map[string]cue
	units    map[string]bool
	unspaced []string
}

var cues = sync.OnceValue(func() cueTable {
	t := cueTable{before: map[string]cue{}, units: map[string]bool{}}
	for c := filler; c <= unitCue; c++ {
		for word := range strings.FieldsSeq(cueWords[c]) {
			if c == unitCue {
				t.units[word] = true
				continue
			}
			t.before[word] = c
			if chars.IsUnspaced(chars.First(word)) {
				t.unspaced = append(t.unspaced, word)
			}
		}
	}
	return t
})

// lookBehind is how many bytes before a value may say what it is.
const lookBehind = 64

// cueBefore returns what the words before an offset say of the value there. It
// passes over punctuation and fillers, but not over a number or a blank line.
func cueBefore(text string, at int) cue {
	text = text[max(0, at-lookBehind):at]
	table, found := cues(), noCue
	if strings.HasSuffix(strings.TrimSuffix(text, " "), "№") {
		found = numberCue
	}
	var buffer [2 * lookBehind]byte
	word, text := lastWord(text)
	for word != "" {
		if chars.IsUnspaced(chars.Last(word)) {
			return table.endOf(word)
		}
		previous, rest := lastWord(text)
		pair := appendLower(buffer[:0], previous)
		split := len(pair)
		pair = appendLower(pair, word)
		c := table.before[string(pair)]
		if c <= filler {
			c = table.before[string(pair[split:])]
		}
		if c == noCue && (bytes.HasSuffix(pair, []byte("nummer")) || bytes.HasSuffix(pair, []byte("nr"))) { // of a German or Dutch compound
			c = numberCue
		}
		switch c {
		case noCue:
			return found
		case numberCue:
			found = c
		case filler:
		default:
			return c
		}
		word, text = previous, rest
	}
	return found
}

// clauseAround returns as much of the clause around a range as is near, without the range.
func clauseAround(text string, start, end int) (before, after string) {
	before, after = text[max(0, start-lookBehind):start], ahead(text, end, lookBehind)
	for _, ending := range []string{"\n", ". ", "? ", `",`} {
		before = before[strings.LastIndex(before, ending)+1:]
		after, _, _ = strings.Cut(after, ending)
	}
	return before, after[:runEnd(after, 0, func(r rune) bool { return r == ' ' || unicode.IsLetter(r) })]
}

// mentions reports whether any word of a short text is a cue of some kind.
func mentions(text string, wanted cue) bool {
	var buffer [2 * lookBehind]byte
	table, pair := cues().before, buffer[:0]
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		split := len(pair)
		pair = appendLower(pair, word)
		// A word such as "session" says too little from afar, unlike "API key".
		if split > 0 && table[string(pair)] == wanted || wanted != tokenCue && table[string(pair[split:])] == wanted {
			return true
		}
		pair = append(pair[:0], pair[split:]...)
	}
	return false
}

// endOf returns the cue that ends a run of Chinese or Japanese, but for a few characters such as 号码是.
func (t cueTable) endOf(run string) cue {
	const slack = len("号码是：")
	for _, word := range t.unspaced {
		if i := strings.LastIndex(run, word); i >= 0 && len(run)-i-len(word) <= slack {
			return t.before[word]
		}
	}
	return noCue
}

// lastWord cuts off a text's last word, or the last part of one in camel case.
func lastWord(text string) (word, rest string) {
	end := runStart(text, len(text), func(r rune) bool { return !unicode.IsLetter(r) && !chars.IsDigit(r) })
	if gap := text[end:]; len(gap) > 1 && strings.Count(gap, "\n") > 1 {
		return "", ""
	}
	start, next := end, rune(0)
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !unicode.IsLetter(r) || isSmall(r) && isCapital(next) || next != 0 && chars.IsUnspaced(r) != chars.IsUnspaced(next) {
			break
		}
		start, next = start-size, r
	}
	return text[start:end], text[:start]
}

func appendLower(dst []byte, word string) []byte {
	for _, r := range word {
		dst = utf8.AppendRune(dst, unicode.ToLower(r))
	}
	return dst
}

// isAmount reports whether a number has a currency sign or a unit.
func isAmount(text string, start, end int) bool {
	const longestUnit = 10
	after := strings.TrimPrefix(ahead(text, end, longestUnit), " ")
	sign := chars.First(after)
	isSigned := unicode.Is(unicode.Sc, chars.Last(strings.TrimSuffix(text[:start], " "))) || sign == '%' || sign == '€'
	return isSigned || cues().units[strings.ToLower(after[:runEnd(after, 0, unicode.IsLetter)])]
}
