:- encoding(utf8).
:- use_module(library(hunch)).
:- use_module(library(random)).
:- use_module(support).

entries(M, Texts) :-
    findall(Text, ( M:word(Chars), string_chars(Text, Chars) ), Texts).

% The recursive definition.
edit_distance([], Word, D) :- !, length(Word, D).
edit_distance(Word, [], D) :- !, length(Word, D).
edit_distance([A|As], [B|Bs], D) :-
    edit_distance(As, Bs, Both), edit_distance(As, [B|Bs], Left), edit_distance([A|As], Bs, Right),
    ( A == B -> Cost = 0 ; Cost = 1 ),
    D is min(Both + Cost, 1 + min(Left, Right)).

random_word(Word) :-
    random_between(0, 4, Length), length(Word, Length),
    maplist([Symbol]>>random_member(Symbol, [a, 'ß', '😀', 1, '1', -1, 1.0, f(x), long, "a", []]), Word).

short_word(Word) :-
    random_between(1, 6, Length), length(Word, Length),
    maplist([Symbol]>>random_member(Symbol, [a, b, c, d]), Word).

random_edit(M) :-
    short_word(New),
    findall(Word, M:word(Word), Words),
    random_member(Old, Words),
    random(Draw),
    (   Draw < 0.45 -> assertz(M:word(New))
    ;   Draw < 0.85 -> once(retract(M:word(Old)))
    ;   random_member(Edit, [ asserta(word(New)), retractall(word(Old)), ( once(retract(word(Old))), assertz(word(Old)) ),
                              snapshot(( assertz(word(New)), retractall(word(Old)) )), transaction(assertz(word(New))),
                              ( thread_create(assertz(word(New)), Thread), thread_join(Thread) )
                            ]),
        ( Edit = (thread_create(_, _), _), Draw < 0.99 -> true ; call(M:Edit) )
    ).

% What the edited word/1 answers is what a new index of the same clauses answers.
agrees_with_copy(M) :-
    retractall(M:copy(_)),
    forall(M:word(Word), assertz(M:copy(Word))),
    ground_kb(M:copy/1),
    short_word(Seen),
    findall(Row, ( member(_, Seen), findall(P, ( between(1, 4, _), random(P) ), Row) ), Rows),
    findall(Near-Ranked,
            ( member(KB, [word, copy]),
              findall(D-Word, distance(M:KB, Seen, Word, D), Near),
              ranked_entries(M:KB, [a, b, c, d], Rows, 3, Ranked)
            ),
            [Found, Expected]),
    assertion(Found == Expected).

:- begin_tests(ground_kbs).

test(edits_give_the_answers_of_a_new_index, forall(between(1, 4, Seed))) :-
    set_random(seed(Seed)),
    findall(Word, ( between(1, 80, _), short_word(Word) ), Drawn),
    ( Seed mod 2 =:= 0 -> list_to_set(Drawn, Words) ; Words = Drawn ),
    with_program(":- ground_kb(word/1). :- dynamic copy/1.", M,
                 ( forall(member(Word, Words), assertz(M:word(Word))),
                   forall(between(1, 100, _), ( random_edit(M), ( maybe(0.7) -> agrees_with_copy(M) ; true ) ))
                 )).

test(changes_that_are_not_reported_are_seen) :-
    with_program(":- ground_kb(word/1). :- multifile word/1. word([a]).", M,
                 ( distance(M:word, [a], _, 0),
                   load_text(M, more_words, ":- multifile word/1. word([b])."),
                   assertz(M:word([c])),
                   findall(W, distance(M:word, [a], W, 1), Loaded),
                   absolute_file_name(more_words, File),
                   unload_file(File),
                   assertz(M:word([d])),
                   findall(W, distance(M:word, [a], W, 1), Unloaded),
                   abolish(M:word/1),
                   assertz(M:word([e])),
                   findall(W, distance(M:word, [a], W, _), Abolished)
                 )),
    assertion([Loaded, Unloaded, Abolished] == [[[b], [c]], [[c], [d]], [[e]]]).

test(distances_match_the_definition, forall(between(1, 20, Seed))) :-
    set_random(seed(Seed)),
    findall(Word, ( between(1, 30, _), random_word(Word) ), Words),
    list_to_set(Words, Distinct),
    random_word(Seen),
    findall(D-Word, ( member(Word, Distinct), edit_distance(Seen, Word, D) ), Pairs),
    keysort(Pairs, Expected),
    with_program(":- ground_kb(word/1).", M,
                 ( forall(member(Word, Words), assertz(M:word(Word))),
                   findall(D-Word, distance(M:word, Seen, Word, D), Found),
                   findall(D-Word, ( between(-1, 9, D), distance(M:word/1, Seen, Word, D) ), Stepwise),
                   findall(D-Word, ( member(Word, [[absent]|Distinct]), distance(M:word, Seen, Word, D) ), Checked)
                 )),
    assertion(Found == Expected),
    assertion(Stepwise == Expected),
    assertion(Checked == Pairs).

test(follows_assertz_and_retract) :-
    in_scratch(( write_file('words.txt', "have\nhive\n"),
                 with_program("word([c,a,v,e]). :- ground_kb(word/1, lines('words.txt')).", M,
                              ( findall(W, distance(M:word, "have", W, 1), Before),
                                retract(M:word([h,i,v,e])),
                                assertz(M:word([h,a,t,e])),
                                assertz(M:word([h,a,v,e,n])),
                                findall(W, distance(M:word, have, W, 1, [metric(hamming)]), After)
                              ))
               )),
    assertion(Before == [[c,a,v,e], [h,i,v,e]]),
    assertion(After == [[c,a,v,e], [h,a,t,e]]).

test(word_lists_as_people_save_them,
     forall(( member(Text, [ "Straße\nAm Tor\n😀\n", "\uFEFFStraße\r\nAm Tor\r\n😀", "Straße\rAm Tor\r😀\r",
                             "\n Straße \n\t\nAm Tor\nStraße\n😀\n\n" ]),
              member(ReadOnly, [false, true]) ))) :-
    format(string(Program), ":- ground_kb(word/1, lines('words.txt'), [read_only(~w)]).", [ReadOnly]),
    in_scratch(( write_file('words.txt', Text),
                 with_program(Program, M, ( entries(M, Entries), M:word(['😀']), distance(M:word, "Strase", _, D) )) )),
    assertion(Entries-D == ["Straße", "Am Tor", "😀"]-1).

test(loading_again_reads_the_file_again) :-
    Text = ":- ground_kb(word/1, lines('words.txt')).",
    in_scratch(( write_file('words.txt', "a\nb\n"),
                 with_program(Text, M, ( write_file('words.txt', "b\nc\n"), load_text(M, M, Text), entries(M, Entries) )) )),
    assertion(Entries == ["b", "c"]).

test(long_entries) :-
    length(Long, 3000),
    maplist(=(a), Long),
    with_program(":- ground_kb(word/1).", M, ( assertz(M:word(Long)), distance(M:word, [b,b|Long], _, Near),
                                               distance(M:word, [b], _, Far) )),
    assertion(Near-Far == 2-3000).

test(ranks_entries_under_given_scores) :-
    with_program(":- ground_kb(word/1). word([a]). word([a,b]). word([b,b]). word([b,a]).", M,
                 ( ranked_entries(M:word, [a,b], [[0.6,0.4], [0.9,0.1]], 2, Segmented),
                   ranked_entries(M:word, ctc([a,b]), [[0.1,0.6,0.3], [0.5,0.4,0.1]], 1, Ctc),
                   raises(ranked_entries(M:word, [a,b], [[0.5]], 1, _), ["a row of 2 probabilities"])
                 )),
    assertion(same_distribution(Segmented, [[b,a]-0.36, [a,b]-0.06])),
    assertion(same_distribution(Ctc, [[a]-0.58])).

test(a_denser_knowledge_base_needs_a_better_model) :-
    with_program(":- ground_kb(word/1).", M,
                 findall(Threshold,
                         ( member(Size, [4, 200]),
                           set_random(seed(1)),
                           forall(between(1, Size, _), ( length(W, 10), maplist(random_between(0, 1), W), assertz(M:word(W)) )),
                           abduction_threshold(M:word, Threshold, [targets(nearest)])
                         ),
                         [Sparse, Dense])),
    assertion(Sparse + 0.1 < Dense).

test(bad_input) :-
    Lines = ":- ground_kb(word/1, lines('words.txt')).",
    in_scratch(( raises(with_program(Lines, _, true), ["words.txt: can't read"]),
                 write_file('words.txt', "\r\n \n"),
                 raises(with_program(Lines, _, true), ["word/1 is empty", "words.txt"]),
                 setup_call_cleanup(open('words.txt', write, Out, [encoding(iso_latin_1)]), write(Out, "a\nStraße\n"), close(Out)),
                 raises(with_program(Lines, _, true), ["words.txt:2", "UTF-8"])
               )),
    raises(with_program("\n:- ground_kb(word/1).", A, distance(A:word, [a], _, _)), [":2", "word/1 is empty"]),
    raises(with_program(":- ground_kb(word/1).\nword([a]).\nword(b).", B, distance(B:word, [a], _, _)), [":3", "word(b)"]),
    raises(with_program(":- ground_kb(word/1). word([a]).", C, distance(C:word, [_], _, _)), ["instantiated"]),
    raises(with_program(":- ground_kb(word/2).", _, true), ["word/2"]),
    raises(distance(nothing, [a], _, _), ["nothing"]).

:- end_tests(ground_kbs).
