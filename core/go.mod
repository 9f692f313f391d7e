module leastgrant.example/leastgrant/core

go 1.26.0
