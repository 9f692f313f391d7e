// Command leastgrant-cursor is LeastGrant's hook for Cursor. It reads one event
// on standard input.
package main

import "leastgrant.example/leastgrant/adapters/cursor"

func main() { cursor.Main() }
