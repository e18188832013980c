:- module(hunch_ctc,
          [ plain_word/3,               % +Id, +Inputs, -Word
            word_probability/4,         % +Id, +Inputs, +Word, -Probability
            read_as/6,                  % +Context, +Id, +Inputs, ?Word, +Conditions0, -Conditions
            with_all_words/3,           % +Purpose, +Goal, :Ground
            lookup_first/3              % +Module, @Conjunction, -Reordered
          ]).

/** <module> A CTC choice in any goal that is no reading

Such a choice has too many outcomes to list, but a grounding asks only about some words. So it becomes the choice
`among(Id, Words)`, an annotated disjunction of those. They are known only when grounding is done, so it is repeated
until it meets no new one.
*/

:- use_module('../analysis', [classify/3, program_clause/3]).
:- use_module('../builtins', [add_arguments/3]).
:- use_module('../choice').
:- use_module('../context', [assume/4]).
:- use_module('../core').
:- use_module('../fixed', [fixed_outcome/3]).
:- use_module('../leaves', [choose/4, unrepeatable/1]).
:- use_module(index, [kb_call/4]).
:- use_module(lexicons).
:- use_module(reading, [foreign_reading/3]).
:- autoload(library(lists), [nth1/3]).
:- autoload(library(solution_sequences), [limit/2]).

:- meta_predicate with_all_words(+, +, 0).

%!  plain_word(+Id, +Inputs, -Word:list) is det.
%!  word_probability(+Id, +Inputs, +Word:list, -Probability:float) is det.

plain_word(Id, Inputs, Word) :-
    fixed_outcome(Id, Inputs, Fixed),
    !,
    Word = Fixed.
plain_word(Id, Inputs, Word) :-
    choice_reading(Id, Inputs, Program, Reading),
    reading_plain(Program, Reading, Word).

word_probability(Id, Inputs, Word, Probability) :-
    choice_reading(Id, Inputs, Program, Reading),
    reading_word(Program, Reading, Word, Probability).

choice_reading(Id, Inputs, Program, Reading) :-
    choice_spec(Id, Inputs, _, _),
    current_program(Program),
    foreign_reading([part(Id, Inputs, _)], open, Reading).

%!  read_as(+Context, +Id, +Inputs, ?Word, +Conditions0, -Conditions) is semidet.
%
%   Goes on in the worlds in which the choice reads Word. The memo has `among(Id, Inputs)` once the choice is made, and
%   then `word(Id, Inputs, Word)` with the formula of each word.

read_as(_, Id, Inputs, Word, Conditions, Conditions) :-
    fixed_outcome(Id, Inputs, Fixed),
    !,
    Word = Fixed.
read_as(context(_, Memo, world, _, _), Id, Inputs, Word, Conditions, Conditions) :-
    !,
    (   trie_gen(Memo, outcome(among(Id, Words), Inputs), Index)
    ->  nth1(Index, Words, Word)
    ;   plain_word(Id, Inputs, Word)
    ).
read_as(Context, Id, Inputs, Word, Conditions0, Conditions) :-
    unrepeatable(Context),
    choice_spec(Id, Inputs, labels(_, _, Output, Head), File:Line),
    (   ground(Word)
    ->  is_list(Word)
    ;   Output = Word,
        throw(hunch_signal(raise(error(unbound_reading(Head), file(File, Line, -1, 0)))))
    ),
    b_getval(hunch_words, Met),
    trie_update(Met, word(Id, Inputs, Word), true),
    arg(2, Context, Memo),
    (   trie_lookup(Memo, among(Id, Inputs), _)
    ->  true
    ;   findall(Each, trie_gen(Met, word(Id, Inputs, Each), _), Found),
        sort(Found, Words),
        choose(Context, among(Id, Words), Inputs, Formulas),
        trie_insert(Memo, among(Id, Inputs), true),
        forall(( nth1(Index, Words, Each), arg(Index, Formulas, Own) ), trie_insert(Memo, word(Id, Inputs, Each), Own))
    ),
    (   trie_lookup(Memo, word(Id, Inputs, Word), Formula)
    ->  assume(Formula, Context, Conditions0, Conditions)
    ;   trie_update(Met, incomplete, true),
        fail
    ).

%!  with_all_words(+Purpose, +Goal, :Ground) is det.
%
%   Calls Ground, which grounds Goal, until it has known from the start every word that it asks about.

with_all_words(Purpose, Goal, Ground) :-
    ( nb_current(hunch_words, Outer) -> true ; Outer = none ),
    setup_call_cleanup(trie_new(Met), ( b_setval(hunch_words, Met), passes(Purpose, Goal, Ground, Met) ), trie_destroy(Met)),
    b_setval(hunch_words, Outer).

passes(Purpose, Goal, Ground, Met) :-
    repeat,
    catch(once(Ground), Ball, true),
    (   memberchk(Purpose, [train, sketch]),
        trie_gen(Met, word(_, _, _), _)
    ->  strip_module(Goal, _, Shown),
        throw(error(untrainable_reading(Shown), _))
    ;   trie_delete(Met, incomplete, _),
        ( var(Ball) ; Ball = error(_, _) ; Ball = hunch_signal(raise(_)) )
    ->  fail
    ;   !,
        ( var(Ball) -> true ; throw(Ball) )
    ).

%!  lookup_first(+Module, @Conjunction, -Reordered) is semidet.
%
%   Conjunction reads a word and then looks it up. The other order is true in the same worlds, and lists only entries.

lookup_first(Module, (Read, Later), Reordered) :-
    nonvar(Later),
    (   Later = (Lookup, Rest)
    ->  Reordered = (Lookup, Read, Rest)
    ;   Lookup = Later,
        Reordered = (Lookup, Read)
    ),
    kb_call(Module, Lookup, _, Entry),
    var(Entry),
    callable(Read),
    (   Read = maplist(Closure, _, Word)
    ->  add_arguments(Closure, [_, Output], Call),
        Choice = label(_, _, Chosen)
    ;   Read = Call,
        Word-Output = Entry-Entry,
        Choice = sequence(_, _, Chosen)
    ),
    Word == Entry,
    classify(Module, Call, user(Predicate)),
    findall(Call-Output-Body, limit(2, program_clause(Predicate, (Call :- Body), _)), [_-Argument-Only]),
    subsumes_term(hunch_choice:Choice, Only),
    Only = _:Choice,
    Chosen == Argument.
