package features

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/wordfold"
)

// Compile binds the templates to an environment. Lines marked optional are
// left out if they need something that it lacks; for others that is an error.
func (t *Templates) Compile(env Environment) (*Plan, error) {
	for i, g := range env.Gazetteers {
		if slices.ContainsFunc(env.Gazetteers[:i], func(other Gazetteer) bool { return other.Name == g.Name }) {
			return nil, fmt.Errorf("two gazetteers are named %q; give their files names that differ before the first dot", g.Name)
		}
	}
	program := &extract.Program{Normalise: wordfold.Normalise, Outside: t.dialect.outside}
	if env.Verbatim {
		program.Normalise = func(token string) string { return token }
	}
	if env.Documents || !t.agreementIsOptional {
		program.Agreement = float32(t.settings.Agreement)
	}
	program.Repeats = float32(t.settings.Repeats)
	if t.dialect == Wapiti { // it applies its functions to the names of the places outside
		program.Reach, program.EvaluatesOutside = wapitiReach, true
	}
	c := compiler{
		Plan: &Plan{handle: extract.Hide(program), templates: t}, program: program, env: &env,
		nodes: map[string]extract.Node{}, terms: map[string]extract.Term{},
	}
	for i := range t.list {
		for _, template := range c.expand(&t.list[i]) {
			err := c.check(template)
			if err == nil {
				program.Rules = append(program.Rules, c.rule(template))
			} else if !template.optional {
				return nil, err
			}
		}
	}
	if err := c.addCandidates(); err != nil {
		return nil, err
	}
	program.BuildIndexes()
	return c.Plan, nil
}

// A compiler turns templates into a program that has each expression once.
// The keys of its maps are the names of expressions.
type compiler struct {
	*Plan
	program *extract.Program
	env     *Environment
	nodes   map[string]extract.Node // bound to the environment
	terms   map[string]extract.Term // where the program has them
}

func (c *compiler) addCandidates() error {
	if c.templates.settings.Candidates == 0 {
		return nil
	}
	word, readsWords := c.terms["word"]
	if !readsWords || slices.ContainsFunc(c.program.Rules, func(r *extract.Rule) bool { return r.Pair || r.Real }) {
		return fmt.Errorf("%s: candidates need templates that read the word, with none for pairs or numbers; leave out that setting", c.templates.Name())
	}
	c.program.Candidates = &extract.Rule{Literals: []string{"candidates=", ""}, Terms: []extract.Term{word}, SkipsEmpty: true}
	c.program.Rules = append(c.program.Rules, c.program.Candidates)
	return nil
}

// expand returns a template once for each gazetteer, if it names none.
func (c *compiler) expand(t *template) (list []*template) {
	unnamed := func(x term) bool { return x.isListed() && x.text == "" }
	if len(c.env.Gazetteers) == 0 || !slices.ContainsFunc(t.terms, unnamed) {
		return []*template{t}
	}
	for _, g := range c.env.Gazetteers {
		named := *t
		named.terms, named.literals = slices.Clone(t.terms), slices.Clone(t.literals)
		for i, x := range t.terms {
			if unnamed(x) {
				e := *x.expr
				e.text = g.Name
				e.name = strings.TrimSuffix(x.name, ")") + `,"` + g.Name + `")`
				named.terms[i].expr = &e
				named.literals[0] = strings.ReplaceAll(named.literals[0], x.name, e.name)
			}
		}
		list = append(list, &named)
	}
	return list
}

// check reports what a template needs and the environment lacks.
func (c *compiler) check(t *template) error {
	for _, x := range t.terms {
		for e := x.expr; e != nil; e = e.argument {
			if err := c.checkExpr(e, t.optional); err != nil {
				return c.templates.errorf(e.at, "%w", err)
			}
		}
	}
	return nil
}

// checkExpr checks an expression without its argument, and binds its function.
func (c *compiler) checkExpr(e *expr, optional bool) (err error) {
	switch {
	case e.function == nil && c.env.CheckColumn != nil:
		err = c.env.CheckColumn(e.column)
	case e.function == nil:
		if optional && e.column != "word" {
			err = errors.New("the column is not known to exist")
		}
	case e.isListed():
		_, err = c.gazetteer(e.text)
	case e.function.document && optional && !c.env.Documents:
		err = errors.New("there are no documents")
	case !e.isMarker():
		err = c.bind(e)
	}
	return err
}

func (c *compiler) gazetteer(name string) (Gazetteer, error) {
	var names []string
	for _, g := range c.env.Gazetteers {
		if g.Name == name {
			return g, nil
		}
		names = append(names, g.Name)
	}
	if names == nil {
		return Gazetteer{}, advice.Errorf("this needs a gazetteer; give one with %v", advice.Gazetteers)
	}
	return Gazetteer{}, fmt.Errorf("there is no gazetteer %q, only %q", name, names)
}

// bind binds a function to the environment, once, and keeps the node for addNode.
func (c *compiler) bind(e *expr) error {
	if _, bound := c.nodes[e.name]; bound {
		return nil
	}
	node, err := e.function.bind(e, c.env)
	if err != nil {
		return err
	}
	c.nodes[e.name] = node
	return nil
}

// rule makes the rule for a template that has passed the check.
func (c *compiler) rule(t *template) *extract.Rule {
	isSingle := len(t.terms) == 1
	r := &extract.Rule{
		Literals: t.literals, Pair: t.pair, Line: t.line,
		Real: isSingle && t.terms[0].isReal(), SkipsEmpty: isSingle && c.templates.dialect == Chaintag,
	}
	for _, x := range t.terms {
		term := c.term(x.expr)
		term.Offset, term.Absolute = x.offset, x.absolute
		r.Terms = append(r.Terms, term)
		c.program.Reach = max(c.program.Reach, x.offset, -x.offset)
	}
	return r
}

// term returns where the program has an expression, which it adds if it is new.
func (c *compiler) term(e *expr) extract.Term {
	term, ok := c.terms[e.name]
	switch {
	case ok:
	case e.function == nil:
		term = c.addSource(&extract.Source{Column: extract.Keep(&c.program.Columns, e.column)})
	case e.isMarker():
		term = c.addSource(&extract.Source{Marker: c.marker(e)})
	default:
		term = c.addNode(e)
	}
	c.terms[e.name] = term
	c.program.Sources[term.Source].Nodes[term.Node].Name = e.name
	return term
}

func (c *compiler) addSource(s *extract.Source) extract.Term {
	s.Nodes = make([]extract.Node, 1)
	if s.Marker != nil && !s.Marker.Points() {
		s.Nodes[0].Range = extract.RangeOf(s.Marker.Marks)
	}
	c.program.Sources = append(c.program.Sources, s)
	return extract.Term{Source: len(c.program.Sources) - 1}
}

func (c *compiler) addNode(e *expr) extract.Term {
	argument := c.term(e.argument)
	source, node := c.program.Sources[argument.Source], c.nodes[e.name]
	node.Argument = argument.Node
	source.Nodes = append(source.Nodes, node)
	switch e.function {
	case functions["vector"]:
		c.words, c.vectors = c.env.Words, true
	case functions["class"]:
		c.words = c.env.Words
	}
	return extract.Term{Source: argument.Source, Node: len(source.Nodes) - 1}
}

func (c *compiler) marker(e *expr) *extract.Marker {
	argument := c.term(e.argument)
	if e.isListed() {
		return c.phraseIndex(argument).Marker(c.keepGazetteer(e.text))
	}
	marker := *e.function.marker
	marker.Source, marker.Node = argument.Source, argument.Node
	return &marker
}

// phraseIndex returns an index of phrases over the argument's values that has room for a gazetteer.
func (c *compiler) phraseIndex(argument extract.Term) *extract.PhraseIndex {
	for _, index := range c.program.Indexes {
		if index.Source == argument.Source && index.Node == argument.Node && len(index.Lists) < extract.MaxLists {
			return index
		}
	}
	index := &extract.PhraseIndex{Source: argument.Source, Node: argument.Node}
	c.program.Indexes = append(c.program.Indexes, index)
	return index
}

// keepGazetteer returns the place of a gazetteer in the program.
func (c *compiler) keepGazetteer(name string) int {
	kept := &c.program.Gazetteers
	if i := slices.IndexFunc(*kept, func(g extract.Gazetteer) bool { return g.Name == name }); i >= 0 {
		return i
	}
	g, _ := c.gazetteer(name)
	*kept = append(*kept, extract.Gazetteer{Name: name, Phrases: extract.Pack(g.Phrases)})
	return len(*kept) - 1
}
