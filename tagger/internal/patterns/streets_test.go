package patterns

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// hidden returns a text with each run of what the patterns of a type find as "_".
func hidden(typ, text string) string {
	masked := []byte(text)
	for _, m := range Find(text, map[string]bool{typ: true}) {
		clear(masked[m.Start:m.End])
	}
	return strings.Join(strings.FieldsFunc(" "+string(masked)+" ", func(r rune) bool { return r == 0 }), "_")
}

//nolint:misspell // they are in many languages
func TestFindsWhatOtherLanguagesWrite(t *testing.T) {
	for typ, texts := range map[string][]string{
		"ADDRESS": {
			"in der «Lindenstraße 14a, 79098 Freiburg» wohnen", "«Berliner Str. 112». Dann", "«Karl-Marx-Allee 33»", "«Am Anger 7», oder", "«Kleiner Sand 3\n34117 Kassel»",
			"«Postfach 10 02 34»", "au «12 bis, rue des Trois Frères, 75018 Paris». Merci", "«4 impasse du moulin»", "«230 bd Saint-Germain»",
			"«C/ Pablo Coronel, 18, 3º B». Luego", "la «avenida de la Constitución 45, 2.º izq., 41001 Sevilla»", "«Plaza Mayor s/n»", "en la «calle Real». Luego",
			"«Av. da Liberdade, n.º 200, 3.º Esq., 1250-147 Lisboa»", "in «via Roma 15» a Milano", "«V.le Europa 12»", "«Van Baerlestraat 12-II\n1071 AW Amsterdam»",
			"«ул. Тверская, д. 12, корп. 2, кв. 45»", "«Невский проспект, 28, кв. 7»", "«125009», г. Москва",
			"我住在«北京市朝阳区建国路88号3号楼2单元501室»。", "«台北市大安區忠孝東路四段45號5樓»", "«東京都新宿区西新宿2丁目8番1号»に", "以前は«大阪市北区梅田1-2-3 グランドハイツ405号室»に",
			"Im Jahr 2000, Im Kapitel 3 steht es auf Platz 3.", "Er ging die Straße. Peter 5", "sent via email 3 times", "We took 3 place mats on Route 66.", "Es kostet 12500 Euro.",
			"In 2019 Congress met.", "北京市地铁2号线", "市长5月3号来",
		},
		"ID": {
			"«65 170839 J 003»", "Kennzeichen «FR-AB 123»", "Mitgliedsnummer: «448812»", "«2 84 12 76 451 089 46»", "«1 9309 36408 228»", "«12.345.678-Z»", "«28 12345678 40»",
			"«12.345.678/0001-95»", "«BLLGLI85M41D612K»", "«85.07.30-033.28»", "СНИЛС «112-233-445 95»", "№ «123456»", "身份证号码是«11010519491231002X»",
		},
		"DATE": {"am «3. Mai 1981»", "le «1er août»", "el «12 de marzo de 1985»", "en «marzo de 2003»", "«5 марта 1982» года", "«昭和60年3月12日»", "45 mai"},
		"PER":  {"Herr Dr. «von Kamp» kam", "Mme «ANA PREDAN»,", "la Dra. «Ruiz del Barrio» NºCol:", "Dr. «Reed»'s", "Oak Dr. Springfield", "Herr der Ringe", "Drive Home"},
	} {
		for _, marked := range texts {
			parts := strings.FieldsFunc(" "+marked+" ", func(r rune) bool { return r == '«' || r == '»' })
			text := strings.TrimSpace(strings.Join(parts, ""))
			if len(parts) > 1 {
				parts[1] = "_"
			}
			assert.Equal(t, strings.Join(parts, ""), hidden(typ, text))
		}
	}
}
