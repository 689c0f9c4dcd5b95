package redact

import (
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// Evidence is what a key says of its value. The zero value is nothing.
type evidence struct {
	typ string
	// weak says that the value is of the type only if it looks so: a "name" may be a file's.
	weak bool
}

// keysByType lists the keys that are evidence, without case, accents or the marks
// between their words. They are also at the end of a longer key, as in billing_address.
//
//nolint:misspell // they are in many languages
var keysByType = map[string]string{
	person: `firstname lastname middlename givenname familyname fullname surname forename nickname maidenname
		legalname preferredname fname lname cardholder accountholder nameoncard nextofkin
		vorname nachname familienname geburtsname prenom nomdefamille nomcomplet apellido apellidos nombrecompleto
		sobrenome nomecompleto cognome voornaam achternaam фамилия отчество фио 姓名 氏名 名前`,
	user: `username userlogin screenname loginname loginid benutzername identifiant nombredeusuario gebruikersnaam логин 用户名`,
	secret: `password passwd passphrase passcode pwd pin pincode cvv cvc securitycode securityanswer otp secret apikey accesskey
		accesskeyid secretkey privatekey licensekey encryptionkey signingkey apitoken accesstoken authtoken refreshtoken
		sessiontoken idtoken sessionid authorization cookie
		passwort kennwort motdepasse contrasena senha wachtwoord пароль 密码 パスワード`,
	email: `email emailaddress courriel correo correoelectronico 邮箱 メール`,
	phone: `phone telephone mobile cellphone fax tel msisdn whatsapp contactnumber cellnumber phnenb mobnb faxnb
		telefon telefonnummer rufnummer telefono movil celular telefone telefoon telefoonnummer телефон 电话 手机 手机号 電話 電話番号`,
	address: `address addr street streetname addressline housenumber zip zipcode postcode postalcode strtnm bldgnb pstcd adrline
		adresse anschrift strasse straße plz postleitzahl codepostal direccion domicilio codigopostal endereco cep
		hausnummer morada indirizzo residenza adres straat huisnummer адрес улица прописка регистрации 住址 現住所 地址 住所`,
	date: `dob birthdate birthday birth born geburtsdatum geburtstag naissance nacimiento nascimento nascita geboortedatum
		рождения 出生日期 生日 生年月日`,
	place: `birthplace placeofbirth hometown geburtsort wohnort woonplaats geboorteplaats localidad lieudenaissance lugardenacimiento`,
	id: `ssn socialsecurity nino ninumber nationalinsurance nationalid passport passportid taxid taxnumber driverslicense
		driverslicence driverlicense drivinglicence licensenumber licencenumber licenseplate mrn medicalrecord nhs
		accountnumber accountno acct bankaccount routingnumber sortcode policynumber idnumber idcard imei vin aadhaar
		steuernummer steuerid kontonummer ausweisnummer passeport dni nif cpf nhc pasaporte passaporte codicefiscale bsn
		паспорт снилс инн 身份证 身份证号`,
	card: `cardnumber cardno creditcard debitcard ccnumber ccnum kreditkarte tarjeta 卡号`,
	iban: `iban`,
	ip:   `ipaddress ipaddr`,
	"":   `macaddress webaddress memoryaddress baseaddress bindaddress listenaddress serveraddress`,
}

// wholeKeysByType lists those that mean something else at the end of a longer key.
var wholeKeysByType = map[string]string{
	user:   `user login handle benutzer utilisateur usuario`,
	secret: `pass pw token`,
	phone:  `cell handy portable`,
}

// variables has the last words of those of the environment, as in DB_PASS.
var variables = map[string]string{"user": user, "login": user, "pass": secret, "pw": secret, "token": secret, "key": secret}

//nolint:misspell // likewise
var (
	// nameKeys are weak evidence of a person.
	nameKeys = setOf(`name nm nom nombre nome naam имя`)
	// roles are too. Before "name" they are strong, and before "id" evidence of an ID.
	roles = setOf(`customer client patient employee member student applicant candidate tenant guest passenger person user
		contact author owner sender recipient requester reporter assignee signer beneficiary holder insured spouse mother
		father parent guardian doctor physician caller attn billing shipping display real your my
		kunde kundin cliente paciente paziente patientin patiente autor auteur arzt medecin medico pere mere`)
	// fillers add nothing at the end of a key.
	fillers = setOf(`number numbers num nr no value hash`)
)

var keys = sync.OnceValues(func() (anywhere, whole map[string]string) {
	invert := func(byType map[string]string) map[string]string {
		types := map[string]string{}
		for typ, list := range byType {
			for key := range strings.FieldsSeq(names.Fold(list)) {
				types[key] = typ
			}
		}
		return types
	}
	return invert(keysByType), invert(wholeKeysByType)
})

// evidenceOf returns what a key or a heading says, in any style: firstName, FIRST_NAME, "First name".
func evidenceOf(key string) evidence {
	anywhere, whole := keys()
	words := keyWords(key)
	for len(words) > 0 {
		joined := strings.Join(words, "")
		for end, i := joined, 0; i < len(words); end, i = end[len(words[i]):], i+1 {
			if typ, ok := anywhere[end]; ok {
				return evidence{typ: typ}
			}
			if typ, ok := anywhere[strings.TrimSuffix(end, "s")]; ok && typ != date {
				return evidence{typ: typ}
			}
		}
		last, before := words[len(words)-1], ""
		if len(words) > 1 {
			before = words[len(words)-2]
		}
		switch {
		case whole[joined] != "":
			return evidence{typ: whole[joined]}
		case before != "" && strings.Contains(key, "_") && key == strings.ToUpper(key) && variables[last] != "":
			return evidence{typ: variables[last]}
		case last == "name" && roles[before]:
			return evidence{typ: person, weak: before == "display" || before == "parent" || before == "client" || before == "member"}
		case (last == "id" || fillers[last]) && roles[before] && before != "parent" && before != "display":
			return evidence{typ: id}
		case nameKeys[strings.TrimSuffix(joined, "s")] || roles[last] || nameKeys[words[0]] && words[0] != "name" || last == "by" && before != "":
			return evidence{typ: person, weak: true}
		case !fillers[last]:
			return evidence{}
		}
		words = words[:len(words)-1]
	}
	return evidence{}
}

// keyWords returns the last few words of a key, folded. Digits are left out.
func keyWords(key string) (words []string) {
	const maxWords = 5
	start, previous := -1, ' '
	for i, r := range key + " " {
		if start >= 0 && (!isLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) || chars.IsUnspaced(r) != chars.IsUnspaced(previous)) {
			words, start = append(words, names.Fold(key[start:i])), -1
		}
		if start < 0 && isLetter(r) {
			start = i
		}
		previous = r
	}
	return words[max(0, len(words)-maxWords):]
}

// IsEvidence reports whether a key or a heading says what its value is.
func IsEvidence(key string) bool { return evidenceOf(key).typ != "" }
