package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestToken(t *testing.T) {
	_, c := start(t, Options{Token: "sesame"})
	for _, wrong := range []string{"", "Bearer", "Bearer sesam", "Bearer ses ame", "Basic sesame", "sesame"} {
		c.header.Set("Authorization", wrong)
		for _, a := range []answer{c.post("/v1/tag", sentence), c.post("/v1/batch", sentence), c.post("/v1/explain", sentence), c.get("/v1/models"), c.get("/metrics")} {
			a.requireError(http.StatusUnauthorized, "Bearer")
		}
	}
	for _, path := range []string{"/", "/page.js", "/page.css", "/openapi.json", "/healthz"} {
		c.get(path).requireStatus(http.StatusOK)
	}
	c.header.Set("Host", "proxy.example") // which needs no leave, as no other site has the token
	for _, right := range []string{"bearer sesame", "Bearer    sesame"} {
		c.header.Set("Authorization", right)
		c.get("/v1/models").requireStatus(http.StatusOK)
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	_, c := start(t, Options{Hosts: []string{"Proxy.example"}})
	for _, row := range []struct {
		host, origin, site string
		admitted           bool
	}{
		{"localhost:8080", "", "", true},
		{"LOCALHOST.", "", "", true},
		{"app.localhost", "", "", true},
		{"[::1]:8080", "http://[::1]:8080", "", true},
		{"127.0.0.1:8080", "http://127.0.0.1:8080", "", true},
		{"proxy.example:443", "", "", true},
		{"localhost:8080", "https://proxy.example", "", true},
		{"localhost:8080", "https://front.example", "same-origin", true},
		{"other.example:8080", "", "", false},
		{"other.example:8080", "http://other.example:8080", "same-origin", false},
		{"localhost.other.example", "", "", false},
		{"notlocalhost", "", "", false},
		{"localhost:8080", "https://other.example", "cross-site", false},
		{"localhost:8080", "http://localhost:3000", "same-site", false},
		{"localhost:8080", "null", "", false},
	} {
		c.header = http.Header{"Host": {row.host}, "Origin": {row.origin}, "Sec-Fetch-Site": {row.site}}
		for _, a := range []answer{c.post("/v1/tag", sentence), c.get("/v1/models")} {
			if assert.Equal(t, row.admitted, a.StatusCode == http.StatusOK, row) && !row.admitted {
				a.requireError(http.StatusForbidden, "--allow-host")
			}
		}
	}
}
