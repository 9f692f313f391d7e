// Leastgrant sets up, explains and tunes the guard on your coding agents.
package main

import "leastgrant.example/leastgrant/cli"

func main() { cli.Main() }
