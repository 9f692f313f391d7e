package command

import (
	"slices"

	"leastgrant.example/leastgrant/core/store"
)

// A sighting is a signature that has come up, with its latest call.
type sighting struct {
	situation
	calls int
}

// sightings returns the signatures among the latest calls, the commonest first.
func (in *invocation) sightings(filter store.Filter) ([]*sighting, error) {
	const latest = 20000
	var all []*sighting
	bySignature, read := map[string]*sighting{}, 0
	for entry, err := range in.store.Ledger(filter) {
		if err != nil {
			return nil, err
		}
		if bySignature[entry.Signature] == nil {
			bySignature[entry.Signature] = &sighting{situation: situationOf(&entry)}
			all = append(all, bySignature[entry.Signature])
		}
		bySignature[entry.Signature].calls++
		if read++; read == latest {
			break
		}
	}
	slices.SortStableFunc(all, func(a, b *sighting) int { return b.calls - a.calls })
	return all, nil
}
