// Package runner runs governed commands: the few commands that you have
// declared, each with a fixed program and the arguments that it accepts.
//
// A call is proposed, which checks its arguments; arbitrated, by the engine
// that answers the hooks; and only then executed, with no shell, in the
// project's folder and with none of this process's environment. Most callers
// want [Load] and [Runner.Run].
//
// That narrows what can be asked for, not what the program then does: a test
// command runs the project's tests. [Command.Confine] limits that as well.
package runner

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The limits of a command that sets none.
const (
	DefaultTimeout   = 2 * time.Minute
	DefaultMaxOutput = 64 << 10
)

// A Command is one thing that an agent may ask to have run.
type Command struct {
	// Name is up to 48 letters, digits, dots, dashes and underscores.
	Name        string
	Description string

	// Bin is a name on PATH, or a path from the top of the project.
	Bin string
	// Args always come first.
	Args []string
	// Accepts are the arguments that a caller may give, in order.
	Accepts []Parameter
	// Match, if set, is used in place of Accepts. It gets the caller's
	// arguments and returns those to add to Args. Any error rejects the call.
	Match func(requested []string) ([]string, error)

	// Trust is the level that the project must have been given for a call to
	// run unasked. Every project has level 0.
	Trust         int
	Reversibility Reversibility

	// Env is set on top of an empty HOME, PATH, and git's settings turned off.
	Env map[string]string
	// Timeout and MaxOutput, which is in bytes for each stream, have defaults.
	Timeout   time.Duration
	MaxOutput int
	// Confine runs it confined, or not at all.
	Confine bool
}

// Reversibility is how far a command's effects can be undone. It is told to
// the caller and decides nothing. The zero value counts as Irreversible.
type Reversibility string

// The kinds of reversibility.
const (
	Reversible   Reversibility = "reversible"
	Compensable  Reversibility = "compensable"
	Irreversible Reversibility = "irreversible"
)

// A Parameter is one argument that a caller may give. At least one of Values,
// Pattern and Path says what it may be.
type Parameter struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Flag is put before the value: joined to it if it ends in "=".
	Flag     string `json:"flag,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Many lets the last parameter take all the arguments that are left.
	Many bool `json:"many,omitempty"`

	// Values lists all that is accepted. Only these may start with "-" or "@".
	Values []string `json:"values,omitempty"`
	// Pattern is a regular expression that must match the whole value.
	Pattern string `json:"pattern,omitempty"`
	// Path accepts only a relative path that does not climb out with "..".
	Path bool `json:"path,omitempty"`
}

// ErrRejected is wrapped by the error for arguments that a command does not accept.
var ErrRejected = errors.New("arguments rejected")

const maxArgument = 4096

// arguments returns what to run the program with.
func (c *Command) arguments(requested []string) ([]string, error) {
	match := c.Match
	if match == nil {
		match = c.matchParameters
	}
	added, err := match(slices.Clone(requested))
	if err == nil && slices.ContainsFunc(added, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
		err = errors.New("an argument holds a NUL")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", c.Name, ErrRejected, err)
	}
	return append(append([]string{}, c.Args...), added...), nil
}

// matchParameters takes an empty argument as one that was left out.
func (c *Command) matchParameters(requested []string) (args []string, err error) {
	for _, p := range c.Accepts {
		n := min(1, len(requested))
		if p.Many {
			n = len(requested)
		}
		values := slices.DeleteFunc(slices.Clone(requested[:n]), func(value string) bool { return value == "" })
		if requested = requested[n:]; len(values) == 0 && p.Required {
			return nil, fmt.Errorf("%s is required", p.Name)
		}
		for _, value := range values {
			if err := p.check(value); err != nil {
				return nil, fmt.Errorf("%s %w", p.Name, err)
			}
			if p.Flag == "" || strings.HasSuffix(p.Flag, "=") {
				args = append(args, p.Flag+value)
			} else {
				args = append(args, p.Flag, value)
			}
		}
	}
	if len(requested) > 0 {
		return nil, fmt.Errorf("too many; the usage is %q", c.Usage())
	}
	return args, nil
}

func (p *Parameter) check(value string) error {
	switch {
	case len(p.Values) > 0 && !slices.Contains(p.Values, value):
		return fmt.Errorf("must be one of %s", strings.Join(p.Values, ", "))
	case len(p.Values) > 0:
		return nil
	case len(value) > maxArgument:
		return fmt.Errorf("is longer than %d bytes", maxArgument)
	case value[0] == '-' || value[0] == '@':
		return fmt.Errorf("must not start with %q, which the program could take for an option", value[:1])
	case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == 0x7f }):
		return errors.New("must not hold control characters")
	case p.Path && !filepath.IsLocal(value):
		return errors.New("must be a relative path inside the project")
	}
	if p.Pattern != "" {
		if ok, _ := regexp.MatchString(`\A(?:`+p.Pattern+`)\z`, value); !ok {
			return fmt.Errorf("must match %s", p.Pattern)
		}
	}
	return nil
}

// Usage returns the name and the parameters, as in "go-test [filter]".
func (c *Command) Usage() string {
	if c.Match != nil {
		return c.Name + " [args...]"
	}
	words := []string{c.Name}
	for _, p := range c.Accepts {
		word := p.Name
		if p.Many {
			word += "..."
		}
		if !p.Required {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func isName(name string) bool {
	ok, _ := regexp.MatchString(`\A[A-Za-z0-9][A-Za-z0-9._-]{0,47}\z`, name)
	return ok
}

func (c *Command) validate() error {
	switch {
	case !isName(c.Name):
		return errors.New("name must be up to 48 letters, digits, dots, dashes and underscores")
	case c.Bin == "":
		return errors.New("bin is missing")
	case c.Trust < 0 || c.Timeout < 0 || c.MaxOutput < 0:
		return errors.New("trust and the limits must not be negative")
	case !slices.Contains([]Reversibility{"", Reversible, Compensable, Irreversible}, c.Reversibility):
		return errors.New("reversibility must be reversible, compensable or irreversible")
	}
	for name := range c.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return fmt.Errorf("%q is not a variable's name", name)
		}
	}
	for i, p := range c.Accepts {
		_, err := regexp.Compile(p.Pattern)
		switch {
		case !isName(p.Name) || slices.ContainsFunc(c.Accepts[:i], func(q Parameter) bool { return q.Name == p.Name }):
			return fmt.Errorf("parameter %d needs a name of its own", i+1)
		case err != nil:
			return fmt.Errorf("parameter %s: %w", p.Name, err)
		case len(p.Values) == 0 && p.Pattern == "" && !p.Path:
			return fmt.Errorf("parameter %s needs values, a pattern or path", p.Name)
		case p.Many && i != len(c.Accepts)-1:
			return fmt.Errorf("parameter %s takes many values, so it must come last", p.Name)
		}
	}
	return nil
}
