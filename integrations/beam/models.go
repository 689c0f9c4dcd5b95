package tagbeam

import (
	"context"
	"fmt"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // for plain paths

	"github.com/chaintag/chaintag/tagger"
)

// models are those of this process, which all its bundles share.
var models = struct {
	sync.Mutex
	registered map[string]func() *tagger.Tagger
	loaded     map[string]*tagger.Tagger
}{registered: map[string]func() *tagger.Tagger{}, loaded: map[string]*tagger.Tagger{}}

// RegisterModel names a model that is part of the program, as in
//
//	func init() { tagbeam.RegisterModel("english", english.Tagger) }
//
// Call it before beam.Init, so that the workers do too.
func RegisterModel(name string, get func() *tagger.Tagger) {
	models.Lock()
	defer models.Unlock()
	models.registered[name] = get
	delete(models.loaded, name)
}

// load reads a model once in each process. After a failure, the next bundle tries again.
func load(ctx context.Context, name string) (t *tagger.Tagger, err error) {
	models.Lock()
	defer models.Unlock()
	if t := models.loaded[name]; t != nil {
		return t, nil
	}
	if get := models.registered[name]; get != nil {
		t = get()
	} else {
		t, err = read(ctx, name)
	}
	if err != nil {
		return nil, fmt.Errorf("the model %q was not given to RegisterModel, and cannot be read as a file: %w", name, err)
	}
	loadCount.Inc(ctx, 1)
	models.loaded[name] = t
	return t, nil
}

func read(ctx context.Context, path string) (*tagger.Tagger, error) {
	system, err := filesystem.New(ctx, path)
	if err != nil {
		return nil, err
	}
	defer system.Close()
	data, err := filesystem.Read(ctx, system, path)
	if err != nil {
		return nil, err
	}
	return tagger.Parse(data)
}
