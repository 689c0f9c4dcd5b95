package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
)

// admit refuses a client that may not use a route.
func (x *exchange) admit(route *route) error {
	if x.Token == "" {
		return x.refuseOtherSites()
	}
	if route.public || x.hasToken() {
		return nil
	}
	x.w.Header().Set("WWW-Authenticate", "Bearer")
	return refuse(http.StatusUnauthorized, `send the server's token, in the header "Authorization: Bearer TOKEN"`)
}

func (x *exchange) hasToken() bool {
	scheme, token, _ := strings.Cut(x.r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(x.Token)) // so that time does not tell its length
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// refuseOtherSites keeps out the web pages that the user visits. Such a page
// either shows in Origin, or has had its own name resolve to loopback and shows in Host.
func (x *exchange) refuseOtherSites() error {
	host := (&url.URL{Host: x.r.Host}).Hostname()
	if x.cameByLoopback() && !isLocalName(host) && !x.allows(host) {
		return refuse(http.StatusForbidden, "the host %.80q is not this machine; %s", host, howToAllow)
	}
	origin := x.r.Header.Get("Origin")
	if origin == "" || x.r.Header.Get("Sec-Fetch-Site") == "same-origin" { // which holds also if a proxy has changed Host
		return nil
	}
	if site, err := url.Parse(origin); err == nil && (strings.EqualFold(site.Host, x.r.Host) || x.allows(site.Hostname())) {
		return nil
	}
	return refuse(http.StatusForbidden, "the request comes from another site, %.80q; %s", origin, howToAllow)
}

var howToAllow = fmt.Sprintf("to allow it, start the server with that name in %s (%v in Go)", advice.Hosts.Flag(), advice.Hosts)

func (x *exchange) cameByLoopback() bool {
	local, ok := x.r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.IsLoopback()
}

// isLocalName holds for what no name server is asked about.
func isLocalName(host string) bool {
	name := "." + strings.TrimSuffix(strings.ToLower(host), ".")
	return host == "" || strings.HasSuffix(name, ".localhost") || net.ParseIP(host) != nil
}

func (s *server) allows(host string) bool {
	return slices.ContainsFunc(s.Hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}
