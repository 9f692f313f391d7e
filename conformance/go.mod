module leastgrant.example/leastgrant/conformance

go 1.26.0

require (
	golang.org/x/sys v0.50.0
	leastgrant.example/leastgrant/adapters/claudecode v0.0.0
	leastgrant.example/leastgrant/adapters/copilot v0.0.0
	leastgrant.example/leastgrant/core v0.0.0
)

require (
	github.com/tdewolff/parse/v2 v2.25.0 // indirect
	mvdan.cc/sh/v3 v3.14.1 // indirect
)

replace leastgrant.example/leastgrant/core => ../core

replace leastgrant.example/leastgrant/adapters/claudecode => ../adapters/claudecode

replace leastgrant.example/leastgrant/adapters/copilot => ../adapters/copilot
