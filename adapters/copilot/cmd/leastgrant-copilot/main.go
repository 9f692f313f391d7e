// Command leastgrant-copilot is LeastGrant's hook for GitHub Copilot CLI. It
// takes the event's name as its argument, and reads the event on standard input.
package main

import "leastgrant.example/leastgrant/adapters/copilot"

func main() { copilot.Main() }
