package action

// Blast is how far an action's damage could go, in four independent dimensions.
type Blast struct {
	Reach         Reach         `json:"reach"`
	Reversibility Reversibility `json:"reversibility"`
	Exposure      Exposure      `json:"exposure"`
	Scale         Scale         `json:"scale"`
}

type (
	// Reach is how far from the project an action's effects are felt.
	Reach string
	// Reversibility is how hard an action is to undo.
	Reversibility string
	// Exposure is what an action can do with secrets.
	Exposure string
	// Scale is how many things an action affects.
	Scale string
)

// The values of each dimension, mildest first.
const (
	ReachNone       Reach = "none"
	ReachWorkspace  Reach = "workspace"
	ReachMachine    Reach = "machine"
	ReachNetwork    Reach = "network"
	ReachExternal   Reach = "external"
	ReachProduction Reach = "production"

	Trivial   Reversibility = "trivial"
	Easy      Reversibility = "easy"
	Hard      Reversibility = "hard"
	Permanent Reversibility = "irreversible"

	ExposesNothing Exposure = "none"
	ReadsSecrets   Exposure = "reads-secrets"
	CanExfiltrate  Exposure = "can-exfiltrate"

	ScaleSingle   Scale = "single"
	ScaleMany     Scale = "many"
	ScaleSweeping Scale = "sweeping"
)

// MaxTier is the tier of the worst blast radius, and of an unknown one.
const MaxTier = 4

// Tier collapses b into 0 to MaxTier. It exists to be compared with a
// threshold and is never shown: a number is not an explanation.
func (b Blast) Tier() int {
	tier := max(b.Reach.tier(), b.Reversibility.tier(), b.Exposure.tier())
	// Scale only amplifies where there is something to amplify: reading a
	// thousand project files is no worse than reading one.
	if tier >= 2 {
		tier += b.Scale.tier()
	}
	return min(tier, MaxTier)
}

// Widen returns the worse of b and other in each dimension.
func (b Blast) Widen(other Blast) Blast {
	if other.Reach.tier() > b.Reach.tier() {
		b.Reach = other.Reach
	}
	if other.Reversibility.tier() > b.Reversibility.tier() {
		b.Reversibility = other.Reversibility
	}
	if other.Exposure.tier() > b.Exposure.tier() {
		b.Exposure = other.Exposure
	}
	if other.Scale.tier() > b.Scale.tier() {
		b.Scale = other.Scale
	}
	return b
}

func (r Reach) tier() int {
	switch r {
	case ReachNone:
		return 0
	case ReachWorkspace:
		return 1
	case ReachMachine, ReachNetwork:
		return 2
	case ReachExternal:
		return 3
	default:
		return MaxTier
	}
}

func (r Reversibility) tier() int {
	switch r {
	case Trivial:
		return 0
	case Easy:
		return 1
	case Hard:
		return 3
	default:
		return MaxTier
	}
}

func (e Exposure) tier() int {
	switch e {
	case ExposesNothing:
		return 0
	case ReadsSecrets:
		return 3
	default:
		return MaxTier
	}
}

func (s Scale) tier() int {
	switch s {
	case ScaleSingle:
		return 0
	case ScaleMany:
		return 1
	default:
		return 2
	}
}
