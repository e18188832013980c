% hunch's side of the benchmark's searches. Each goal prints one line of JSON. The times include reading the query from
% a Prolog term and making the answer one.

:- use_module(library(hunch)).
:- use_module(library(http/json)).

read_json(File, Value) :-
    setup_call_cleanup(open(File, read, In, [encoding(utf8)]), json_read_dict(In, Value), close(In)).

timed(Goal, Queries, Query, Answer) :-
    ground_kb_property(word, index_bytes(Bytes)),
    findall(Answer, ( member(Query, Queries), once(Goal) ), Answers),
    Passes = 5,
    statistics(cputime, Start),
    forall(( between(1, Passes, _), member(Query, Queries) ), once(Goal)),
    statistics(cputime, End),
    length(Queries, Count),
    Rate is Passes * Count / (End - Start),
    json_write_dict(current_output, _{rate: Rate, answers: Answers, index_bytes: Bytes}, [width(0)]),
    nl.

nearest(Words, File, Options) :-
    ground_kb(word/1, lines(Words), Options),
    read_json(File, Texts),
    maplist(string_chars, Texts, Queries),
    timed(distance(word, Seen, _, Distance), Queries, Seen, Distance).

confident(Words, File, Options) :-
    ground_kb(word/1, lines(Words), Options),
    read_json(File, Queries),
    string_chars("0123456789", Labels),
    timed(ranked_entries(word, Labels, Rows, 1, [_-Probability]), Queries, Rows, Probability).
