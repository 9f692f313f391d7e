// Command leastgrant-gemini is LeastGrant's hook for Gemini CLI. It reads one event
// on standard input.
package main

import "leastgrant.example/leastgrant/adapters/gemini"

func main() { gemini.Main() }
