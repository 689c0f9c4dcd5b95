package features_test

import (
	"fmt"
	"log"

	"github.com/chaintag/chaintag/features"
)

func ExamplePlan_Attributes() {
	templates, err := features.Parse("mine.template", "suffix(word, 2)\nshape(word)[-1] & lower(word)[0]")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := templates.Compile(features.Environment{})
	if err != nil {
		log.Fatal(err)
	}
	words := []string{"Tilda", "rowed"}
	attributes, _, err := plan.Attributes([][]string{words}, len(words))
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range attributes[1] {
		fmt.Println(a.Name)
	}
	// Output:
	// suffix(word,2)[0]=ed
	// shape(word)[-1]&lower(word)[0]=Xx|rowed
}
