package server_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/server"
)

func ExampleNew() {
	handler, err := server.New([]server.Model{{Name: "english", Tagger: english.Tagger()}}, server.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/tagger/", http.StripPrefix("/tagger", handler))

	answer := httptest.NewRecorder()
	mux.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/tagger/v1/tag", strings.NewReader(`{"text": "Susan flew to Chicago.", "to": "redacted"}`)))
	fmt.Println(answer.Body)
	// Output: [PER] flew to [LOC].
}
