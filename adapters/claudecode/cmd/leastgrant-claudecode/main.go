// Command leastgrant-claudecode is LeastGrant's hook for Claude Code. It reads
// one event on standard input.
package main

import "leastgrant.example/leastgrant/adapters/claudecode"

func main() { claudecode.Main() }
