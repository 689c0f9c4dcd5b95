package server

import (
	"bytes"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type object = map[string]any

// specification returns the OpenAPI file, made strict: an answer may have no member that it does not list.
var specification = sync.OnceValue(func() object {
	text, _ := files.ReadFile("openapi.json")
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		panic(err)
	}
	for _, schema := range at(parsed, "components", "schemas") {
		if schema := at(schema); schema["properties"] != nil {
			schema["additionalProperties"] = false
		}
	}
	return at(parsed)
})

func at(value any, path ...string) object {
	found, _ := value.(object)
	for _, name := range path {
		found, _ = found[name].(object)
	}
	return found
}

func requireValid(t *testing.T, json string, path ...string) {
	t.Helper()
	pointer := "openapi.json#"
	for _, name := range path {
		pointer += "/" + strings.ReplaceAll(name, "/", "~1")
	}
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("openapi.json", specification()))
	schema, err := compiler.Compile(pointer + "/schema")
	require.NoError(t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(json))
	require.NoError(t, err, "%.200s", json)
	require.NoError(t, schema.Validate(value))
}

// requireAsSpecified holds an answer to the OpenAPI file. All tests' answers come here.
func requireAsSpecified(t *testing.T, response *http.Response, body string) {
	t.Helper()
	path := []string{"paths", response.Request.URL.Path, strings.ToLower(response.Request.Method), "responses", strconv.Itoa(response.StatusCode)}
	if at(specification(), path[:3]...) == nil {
		return
	}
	if reference, ok := at(specification(), path...)["$ref"].(string); ok {
		path = strings.Split(reference, "/")[1:]
	}
	mediaType, _, err := mime.ParseMediaType(response.Header.Get("Content-Type"))
	require.NoError(t, err)
	path = append(path, "content", mediaType)
	require.NotNil(t, at(specification(), path...), "openapi.json lacks %v", path)
	if mediaType != "text/plain" {
		for _, line := range slices.Compact(slices.Collect(strings.Lines(body))) {
			requireValid(t, line, path...)
		}
	}
}

func TestOpenAPIHasEachRoute(t *testing.T) {
	s, _ := start(t, Options{})
	var want, got []string
	for path, route := range s.routes {
		if path != "/" && !strings.Contains(path, ".") { // the files
			want = append(want, fmt.Sprint(strings.ToLower(route.method), path, route.public))
		}
	}
	for path, item := range at(specification(), "paths") {
		for method, operation := range at(item) {
			got = append(got, fmt.Sprint(method, path, at(operation)["security"] != nil))
		}
	}
	assert.ElementsMatch(t, want, got)
}

func TestOpenAPIRequestsAreAccepted(t *testing.T) {
	_, c := start(t, Options{})
	for path, body := range map[string]string{
		"/v1/tag": `{"text": "Hi", "model": "german", "layers": ["ner"], "from": "html", "offsets": "runes", "omit": ["text"], "input": 7,
			"to": "redacted", "types": ["PER"], "replace": "hash", "key": "a long random secret", "threshold": 0.5, "keep": ["Hi"], "map": true, "counts": true}`,
		"/v1/explain": `{"text": "Hi", "model": "german", "layers": ["upos"], "from": "html", "sentence": 0, "token": 0}`,
	} {
		requireValid(t, body, "paths", path, "post", "requestBody", "content", jsonType)
		reference, _ := at(specification(), "paths", path, "post", "requestBody", "content", jsonType, "schema")["$ref"].(string)
		for member := range maps.Keys(at(specification(), append(strings.Split(reference, "/")[1:], "properties")...)) {
			assert.Contains(t, body, strconv.Quote(member), "this test must use each member")
		}
		c.post(path, body).requireStatus(http.StatusOK)
	}
}
