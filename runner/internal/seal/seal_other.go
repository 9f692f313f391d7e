//go:build !linux || !(amd64 || arm64)

package seal

// Supported is whether this package can seal a process on this platform.
const Supported = false

// CanFenceSockets reports whether the kernel can tell a confined command's own
// Unix sockets from those of the rest of the machine.
func CanFenceSockets() bool { return false }
