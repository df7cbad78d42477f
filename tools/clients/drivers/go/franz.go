package main

import (
	"context"
	"os"

	"github.com/twmb/franz-go/pkg/kgo"
)

func franzClient(j job, options ...kgo.Opt) *kgo.Client {
	return must(kgo.NewClient(append(options,
		kgo.SeedBrokers(j.brokers...),
		kgo.ClientID(j.options["name"]),
		kgo.WithLogger(kgo.BasicLogger(os.Stderr, kgo.LogLevelInfo, nil)))...))
}

func franzProduce(j job) {
	client := franzClient(j, map[string][]kgo.Opt{
		"0": {kgo.RequiredAcks(kgo.NoAck()), kgo.DisableIdempotentWrite()},
		"1": {kgo.RequiredAcks(kgo.LeaderAck()), kgo.DisableIdempotentWrite()},
	}[j.options["acks"]]...)
	defer client.Close()
	for value := range j.values() {
		record := &kgo.Record{Topic: j.options["topic"], Value: value}
		client.Produce(context.Background(), record, func(_ *kgo.Record, err error) { sayFate(value, err) })
	}
	j.sayError(client.Flush(context.Background()))
}

func franzConsume(j job) {
	client := franzClient(j, kgo.ConsumerGroup(j.options["group"]), kgo.ConsumeTopics(j.options["topic"]))
	defer client.Close()
	for j.running.Err() == nil {
		fetches := client.PollFetches(j.running)
		fetches.EachError(func(_ string, _ int32, err error) { j.sayError(err) })
		fetches.EachRecord(func(record *kgo.Record) { sayRead(record.Value, record.Partition, record.Offset) })
	}
}
