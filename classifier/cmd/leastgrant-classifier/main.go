// Command leastgrant-classifier asks a model about one tool call, for a hook or
// for "leastgrant classifier".
package main

import (
	"os"

	"leastgrant.example/leastgrant/classifier"
)

func main() { os.Exit(classifier.Main()) }
