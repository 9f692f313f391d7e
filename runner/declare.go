package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"leastgrant.example/leastgrant/core/jsondoc"
)

const (
	maxTimeoutSeconds = 24 * 60 * 60
	maxOutputBytes    = 64 << 20
)

// A declaration is one entry of "commands". Whatever it leaves out comes from
// its preset, if it names one.
type declaration struct {
	Preset         string            `json:"preset"`
	Name           string            `json:"name"`
	Description    string            `json:"description"`
	Bin            string            `json:"bin"`
	Args           []string          `json:"args"`
	Accepts        []Parameter       `json:"accepts"`
	Trust          *int              `json:"trust"`
	Reversibility  Reversibility     `json:"reversibility"`
	Env            map[string]string `json:"env"`
	PassEnv        []string          `json:"passEnv"`
	TimeoutSeconds float64           `json:"timeoutSeconds"`
	MaxOutputBytes int               `json:"maxOutputBytes"`
	Confine        bool              `json:"confine"`
}

// declared reads one entry. An unknown key is an error, not a warning: a
// misspelt "confine" must not leave a command that runs unconfined.
func declared(entry jsondoc.Value) (Command, error) {
	if entry.Kind() != jsondoc.Object {
		return Command{}, errors.New("it must be an object")
	}
	var d declaration
	decoder := json.NewDecoder(bytes.NewReader(appendStrict(nil, entry)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&d); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return Command{}, fmt.Errorf("%s cannot be this %s", mismatch.Field, mismatch.Value)
		}
		return Command{}, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}

	c, isPreset := Preset(d.Preset)
	switch {
	case d.Preset != "" && !isPreset:
		return Command{}, fmt.Errorf("there is no preset %q; there are %s", d.Preset, presetNames)
	case d.Trust != nil:
		c.Trust = *d.Trust
	case !isPreset:
		return Command{}, errors.New("trust is missing")
	}
	if d.TimeoutSeconds > maxTimeoutSeconds || d.MaxOutputBytes > maxOutputBytes {
		return Command{}, errors.New("the timeout can be a day at most, and the output 64 MB")
	}
	c.Name, c.Description, c.Bin = cmp.Or(d.Name, c.Name), cmp.Or(d.Description, c.Description), cmp.Or(d.Bin, c.Bin)
	c.Reversibility, c.Confine = cmp.Or(d.Reversibility, c.Reversibility), d.Confine
	c.Timeout, c.MaxOutput = time.Duration(d.TimeoutSeconds*float64(time.Second)), d.MaxOutputBytes
	if d.Args != nil {
		c.Args = d.Args
	}
	if d.Accepts != nil {
		c.Accepts = d.Accepts
	}
	if c.Env == nil {
		c.Env = map[string]string{}
	}
	for _, name := range d.PassEnv {
		if value, set := os.LookupEnv(name); set {
			c.Env[name] = value
		}
	}
	maps.Copy(c.Env, d.Env)
	return c, nil
}

// appendStrict appends v without the comments and trailing commas that the
// configuration allows, and with only the last of duplicate keys.
func appendStrict(text []byte, v jsondoc.Value) []byte {
	switch v.Kind() {
	case jsondoc.Array:
		text = append(text, '[')
		for item := range v.Items() {
			text = append(appendStrict(text, item), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), ']')
	case jsondoc.Object:
		text = append(text, '{')
		members := maps.Collect(v.Members())
		for _, key := range slices.Sorted(maps.Keys(members)) {
			text = append(appendStrict(append(jsondoc.AppendString(text, key), ':'), members[key]), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), '}')
	default:
		return append(text, v.Raw()...)
	}
}
