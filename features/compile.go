package features

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Compile binds the templates to an environment. Lines marked optional are
// left out if they need something that it lacks; for others that is an error.
func (t *Templates) Compile(env Environment) (*Plan, error) {
	c := compiler{Plan: &Plan{templates: t, verbatim: env.Verbatim}, env: &env}
	if t.dialect == Wapiti {
		c.reach = wapitiReach
	}
	for i, g := range env.Gazetteers {
		if slices.ContainsFunc(env.Gazetteers[:i], func(other Gazetteer) bool { return other.Name == g.Name }) {
			return nil, fmt.Errorf("two gazetteers are named %q; give their files names that differ before the first dot", g.Name)
		}
	}
	for i := range t.list {
		for _, template := range c.expand(&t.list[i]) {
			if err := c.check(template); err != nil && template.optional {
				continue
			} else if err != nil {
				return nil, err
			}
			c.rules = append(c.rules, c.bind(template))
		}
	}
	var constants []*rule
	for _, r := range c.gatherGrams() {
		if len(r.terms) == 0 {
			constants = append(constants, r)
		} else {
			c.place(r)
		}
	}
	for _, s := range slices.Concat(c.sources, c.grams) {
		if len(s.windows) > 0 { // every token has a set from each window, so constants can ride in any
			s.windows[0].rules, constants = append(s.windows[0].rules, constants...), nil
		}
	}
	c.spanning = append(c.spanning, constants...)
	return c.Plan, nil
}

type compiler struct {
	*Plan
	env *Environment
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
				e.text, e.name = g.Name, strings.TrimSuffix(x.name, ")")+`,"`+g.Name+`")`
				named.terms[i].expr, named.literals[0] = &e, strings.ReplaceAll(named.literals[0], x.name, e.name)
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
			var err error
			switch {
			case e.function == nil && c.env.CheckColumn != nil:
				err = c.env.CheckColumn(e.column)
			case e.function == nil && t.optional && e.column != "word":
				err = errors.New("the column is not known to exist")
			case e.isListed():
				_, err = c.gazetteer(e.text)
			case e.function != nil && !e.readsSentence():
				_, err = c.node(e)
			}
			if err != nil {
				return c.templates.errorf(e.at, "%w", err)
			}
		}
	}
	return nil
}

func (c *compiler) gazetteer(name string) (Gazetteer, error) {
	var names []string
	for _, g := range c.env.Gazetteers {
		if names = append(names, g.Name); g.Name == name {
			return g, nil
		}
	}
	if names == nil {
		return Gazetteer{}, errors.New("this needs a gazetteer; give one with --gazetteer")
	}
	return Gazetteer{}, fmt.Errorf("there is no gazetteer %q, only %q", name, names)
}

func (c *compiler) node(e *expr) (n node, err error) {
	if n.name = e.name; e.isReal() {
		n.numbers, err = e.function.numbers(c.env)
	} else {
		n.strings, err = e.function.strings(e, c.env)
	}
	return n, err
}

// bind makes the rule for a template that has passed the check.
func (c *compiler) bind(t *template) *rule {
	r := &rule{template: t}
	for _, literal := range t.literals {
		r.pieces = append(r.pieces, hashOf(literal))
	}
	for _, x := range t.terms {
		r.reads = append(r.reads, c.read(x.expr))
		c.reach = max(c.reach, x.offset, -x.offset)
		for e := x.expr; e != nil; e = e.argument {
			c.noteNeeds(e)
		}
	}
	return r
}

// noteNeeds keeps as much of the environment as an expression uses.
func (c *compiler) noteNeeds(e *expr) {
	switch e.function {
	case functions["vector"]:
		c.needs.Words, c.needs.Vectors = c.env.Words, true
	case functions["class"]:
		c.needs.Words = c.env.Words
	case functions["listed"]:
		if !slices.ContainsFunc(c.needs.Gazetteers, func(g Gazetteer) bool { return g.Name == e.text }) {
			g, _ := c.gazetteer(e.text)
			c.needs.Gazetteers = append(c.needs.Gazetteers, g)
		}
	}
}

// read returns where an expression's value will be, computing each only once.
func (c *compiler) read(e *expr) read {
	if e.function == nil || e.readsSentence() {
		return read{source: c.source(e)}
	}
	r := c.read(e.argument)
	s := c.sources[r.source]
	if i := slices.IndexFunc(s.nodes, func(n node) bool { return n.name == e.name }); i >= 0 {
		return read{source: r.source, node: i}
	}
	n, _ := c.node(e)
	n.argument = r.node
	s.nodes = append(s.nodes, n)
	return read{source: r.source, node: len(s.nodes) - 1}
}

func (c *compiler) source(e *expr) int {
	if i := slices.IndexFunc(c.sources, func(s *source) bool { return s.name == e.name }); i >= 0 {
		return i
	}
	s := &source{name: e.name, nodes: []node{{name: e.name}}}
	if e.isListed() {
		g, _ := c.gazetteer(e.text)
		s.mark = newMatcher(g, c.composition(e.argument)).mark
	} else if e.readsSentence() {
		plan, argument, mark := c.Plan, c.composition(e.argument), e.function.marks
		s.mark = func(marks, tokens []string) {
			for t, token := range tokens {
				marks[t] = argument(plan.normalise(token))
			}
			mark(marks, marks)
		}
	}
	for e.argument != nil {
		e = e.argument
	}
	s.column = indexOrAppend(&c.columns, e.column)
	c.sources = append(c.sources, s)
	return len(c.sources) - 1
}

// composition returns an expression as one function of its column.
func (c *compiler) composition(e *expr) func(string) string {
	if e.function == nil {
		return func(s string) string { return s }
	}
	inner := c.composition(e.argument)
	outer, _ := c.node(e)
	return func(s string) string { return outer.strings(inner(s)) }
}

func indexOrAppend[T comparable](list *[]T, x T) int {
	if !slices.Contains(*list, x) {
		*list = append(*list, x)
	}
	return slices.Index(*list, x)
}

// place makes a rule local if it can be, and otherwise spanning.
func (c *compiler) place(r *rule) {
	local := !r.pair
	for i, x := range r.terms {
		local = local && !x.absolute && x.offset == r.terms[0].offset && r.reads[i].source == r.reads[0].source
	}
	if local {
		c.sources[r.reads[0].source].addLocal(r, r.terms[0].offset)
		return
	}
	for i, read := range r.reads {
		r.reads[i].kept = indexOrAppend(&c.sources[read.source].kept, read.node)
	}
	c.spanning = append(c.spanning, r)
}

func (s *source) addLocal(r *rule, offset int) {
	i := slices.IndexFunc(s.windows, func(w window) bool { return w.offset == offset })
	if i < 0 {
		i, s.windows = len(s.windows), append(s.windows, window{offset: offset})
	}
	s.windows[i].rules = append(s.windows[i].rules, r)
}
