package detect

// A Language is one that the model knows, by its place in a row.
type Language uint8

const (
	// Other stands for all those in the scripts that no known language has.
	Other = Language(len(languages) - 1)
	// Each script of Chinese is learnt apart, since a text that has characters of both is Japanese.
	simplified, traditional = Other - 2, Other - 1
)

// Code returns the language's code in ISO 639.
func (l Language) Code() string { return languages[l].code }

// String returns its name.
func (l Language) String() string { return languages[l].name }

// Parse returns the language that has a code.
func Parse(code string) (_ Language, isKnown bool) {
	for l := range traditional {
		if l.Code() == code {
			return l, true
		}
	}
	return Other, false
}

var languages = [...]struct{ code, name string }{
	{"af", "Afrikaans"}, {"ar", "Arabic"}, {"be", "Belarusian"}, {"bg", "Bulgarian"}, {"bn", "Bengali"}, {"ca", "Catalan"},
	{"cs", "Czech"}, {"da", "Danish"}, {"de", "German"}, {"el", "Greek"}, {"en", "English"}, {"es", "Spanish"},
	{"et", "Estonian"}, {"eu", "Basque"}, {"fa", "Persian"}, {"fi", "Finnish"}, {"fr", "French"}, {"gl", "Galician"},
	{"he", "Hebrew"}, {"hi", "Hindi"}, {"hr", "Croatian"}, {"hu", "Hungarian"}, {"id", "Indonesian"}, {"is", "Icelandic"},
	{"it", "Italian"}, {"ja", "Japanese"}, {"ko", "Korean"}, {"lt", "Lithuanian"}, {"lv", "Latvian"}, {"mk", "Macedonian"},
	{"ms", "Malay"}, {"nl", "Dutch"}, {"no", "Norwegian"}, {"pl", "Polish"}, {"pt", "Portuguese"}, {"ro", "Romanian"},
	{"ru", "Russian"}, {"sk", "Slovak"}, {"sl", "Slovenian"}, {"sq", "Albanian"}, {"sr", "Serbian"}, {"sv", "Swedish"},
	{"sw", "Swahili"}, {"ta", "Tamil"}, {"th", "Thai"}, {"tl", "Tagalog"}, {"tr", "Turkish"}, {"uk", "Ukrainian"},
	{"ur", "Urdu"}, {"vi", "Vietnamese"},
	{"zh", "Chinese"}, {"zh-Hant", "Chinese"}, {"und", "an unknown language"},
}
