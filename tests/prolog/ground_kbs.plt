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

:- begin_tests(ground_kbs).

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
