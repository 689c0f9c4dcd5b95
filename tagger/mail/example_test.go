package mail_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/mail"
)

func ExampleMessages() {
	file := strings.NewReader("Subject: A trip\nContent-Transfer-Encoding: quoted-printable\n\nSusan Miller flies to Z=C3=BCrich.\n")
	for message, err := range mail.Messages(file, mail.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		source, _, err := message.Source()
		if err != nil {
			log.Fatal(err)
		}
		d, err := english.Tagger().TagDocument(context.Background(), source)
		if err != nil {
			log.Fatal(err)
		}
		for _, e := range d.Entities {
			fmt.Println(e.Type, e.Text)
		}
	}
	// Output:
	// PER Susan Miller
	// LOC Zürich
}
