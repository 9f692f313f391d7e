package action

// A Capability is the kind of power that an action uses. Bundles grant by
// capability. One that is not listed here is treated as Unknown.
type Capability string

// The capabilities.
const (
	Meta         Capability = "meta"               // changes nothing outside the shell or the conversation
	ReadFiles    Capability = "fs.read.workspace"  // becomes ReadOutside if a target is outside
	ReadOutside  Capability = "fs.read.outside"    // derived from the targets
	WriteFiles   Capability = "fs.write.workspace" // becomes WriteOutside if a target is outside
	WriteOutside Capability = "fs.write.outside"   // derived from the targets
	DeleteFiles  Capability = "fs.delete"
	ReadSecret   Capability = "secret.read"
	Inspect      Capability = "exec.inspect" // looks at this machine: processes, versions, containers
	Build        Capability = "exec.build"   // builds, lints or formats the project
	Test         Capability = "exec.test"
	ProjectCode  Capability = "exec.project" // runs the project's own script or binary; never understood
	LocalCode    Capability = "exec.local"   // runs inline or scratch code that cannot be read; never understood
	Process      Capability = "exec.process" // starts, stops or signals processes
	Packages     Capability = "exec.pkg"     // changes the project's dependencies
	Publish      Capability = "exec.pkg.publish"
	VCSRead      Capability = "exec.vcs.read"    // also fetches, and read-only queries of a forge
	VCSWrite     Capability = "exec.vcs.write"   // changes the local repository
	VCSShare     Capability = "exec.vcs.share"   // pushes a side branch; opens or comments on a request or issue
	VCSPublish   Capability = "exec.vcs.publish" // any other change to a remote or a forge
	Container    Capability = "exec.container"
	Query        Capability = "exec.query" // reads from a cloud, a cluster or a database
	Cloud        Capability = "exec.cloud"
	Infra        Capability = "exec.iac"
	Database     Capability = "exec.db"
	Remote       Capability = "exec.remote"
	Privilege    Capability = "exec.privilege"
	Fetch        Capability = "net.fetch" // a search or a plain GET that carries no local data
	Loopback     Capability = "net.local" // any request to this machine
	Send         Capability = "net.send"
	MCPRead      Capability = "mcp.read"
	MCPCall      Capability = "mcp.call"
	Spawn        Capability = "agent.spawn" // starts a subagent, whose own calls are judged in turn
	Unknown      Capability = "exec.unknown"
)

// Blast returns the blast radius of c before traits and targets widen it.
func (c Capability) Blast() Blast {
	switch c {
	case Meta:
		return Blast{ReachNone, Trivial, ExposesNothing, ScaleSingle}
	case ReadFiles, Inspect, VCSRead:
		return Blast{ReachWorkspace, Trivial, ExposesNothing, ScaleSingle}
	case WriteFiles:
		return Blast{ReachWorkspace, Easy, ExposesNothing, ScaleSingle}
	case Build, Test, VCSWrite, Spawn:
		return Blast{ReachWorkspace, Easy, ExposesNothing, ScaleMany}
	case DeleteFiles:
		return Blast{ReachWorkspace, Hard, ExposesNothing, ScaleSingle}
	case ReadOutside:
		return Blast{ReachMachine, Trivial, ExposesNothing, ScaleSingle}
	case Process, Packages, Loopback:
		return Blast{ReachMachine, Easy, ExposesNothing, ScaleSingle}
	case Fetch, Query, MCPRead:
		return Blast{ReachNetwork, Trivial, ExposesNothing, ScaleSingle}
	case VCSShare:
		return Blast{ReachNetwork, Easy, ExposesNothing, ScaleSingle}
	case ReadSecret:
		return Blast{ReachMachine, Trivial, ReadsSecrets, ScaleSingle}
	case Container:
		return Blast{ReachMachine, Easy, ExposesNothing, ScaleMany}
	case Privilege:
		return Blast{ReachMachine, Hard, ExposesNothing, ScaleMany}
	case MCPCall:
		return Blast{ReachExternal, Hard, ExposesNothing, ScaleSingle}
	case VCSPublish, Cloud, Database, Remote:
		return Blast{ReachExternal, Hard, ExposesNothing, ScaleMany}
	case Infra:
		return Blast{ReachExternal, Hard, ExposesNothing, ScaleSweeping}
	case Publish:
		return Blast{ReachExternal, Permanent, ExposesNothing, ScaleSingle}
	case Send:
		return Blast{ReachNetwork, Permanent, CanExfiltrate, ScaleSingle}
	default:
		return Blast{ReachMachine, Hard, ExposesNothing, ScaleSingle}
	}
}

// Readable reports whether an action with capability c can ever count as
// understood. Capabilities that this package does not define cannot.
func (c Capability) Readable() bool {
	switch c {
	case Meta, ReadFiles, ReadOutside, WriteFiles, WriteOutside, DeleteFiles, ReadSecret, Inspect, Build, Test,
		Process, Packages, Publish, VCSRead, VCSWrite, VCSShare, VCSPublish, Container, Query, Cloud, Infra,
		Database, Remote, Privilege, Fetch, Loopback, Send, MCPRead, MCPCall, Spawn:
		return true
	default:
		return false
	}
}
