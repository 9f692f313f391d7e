// Package seal is the last step into confinement. Bubblewrap sets up the mounts
// and then starts this same program again, as
//
//	PROGRAM Marker SOCKETS COMMAND-PATH ARGV...
//
// which gives up what bubblewrap cannot take away and becomes the command. It
// has to come second because Landlock forbids mounting.
package seal

const (
	// Marker is the first argument of a program that is to seal itself.
	Marker = "--leastgrant-seal"

	// OwnSockets lets the command use the Unix sockets that it makes itself.
	// It needs [CanFenceSockets].
	OwnSockets = "own-sockets"
	// NoSockets lets it open no Unix socket but a connected pair.
	NoSockets = "no-sockets"

	// ReadyFD gets one byte once the process is sealed. Without that byte,
	// the command has not run.
	ReadyFD = 3
	// StderrFD becomes the command's standard error. Until then, that stream
	// carries the reasons why confinement could not be set up.
	StderrFD = 4
)
