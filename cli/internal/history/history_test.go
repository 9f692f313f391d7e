package history

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
)

func TestReadMergesOverlappingSessions(t *testing.T) {
	files := map[string][]int{"late": {7, 8}, "long": {1, 5, 9}, "fork": {1, 5, 6}, "short": {2, 3}, "empty": nil, "odd": {4}}
	reader := &agent.Agent{History: func(_, file string, yield func(agent.Call)) (agent.Tally, error) {
		for _, second := range files[file] {
			yield(agent.Call{Time: time.Unix(int64(second), 0), Request: core.Request{CallID: strconv.Itoa(second)}})
		}
		if file == "odd" {
			panic("an odd line")
		}
		return agent.Tally{Damaged: 1}, nil
	}}
	var transcripts []Transcript
	for file := range files {
		transcripts = append(transcripts, Transcript{Agent: reader, File: file, Size: 10})
	}

	var order []int64
	var done int64
	reading := Read(transcripts, "", func(bytes int64) { done = bytes }, func(call *Call) { order = append(order, call.When.Unix()) })
	if !slices.Equal(order, []int64{1, 2, 3, 4, 5, 6, 7, 8, 9}) {
		t.Errorf("the calls came as %v", order)
	}
	if reading.Repeats != 2 || reading.Damaged != 5 || len(reading.Errors) != 1 || done != 60 {
		t.Errorf("got %+v after %d bytes", reading, done)
	}
}
