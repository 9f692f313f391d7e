// Command leastgrant-codex is LeastGrant's hook for Codex CLI. It reads one event
// on standard input.
package main

import "leastgrant.example/leastgrant/adapters/codex"

func main() { codex.Main() }
