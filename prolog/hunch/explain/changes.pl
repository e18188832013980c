:- module(hunch_changes,
          [ smallest_change/2           % +Goal, -Changes
          ]).

/** <module> The smallest change of labels that makes a goal true

It is a shortest path through the goal's circuit. A goal that reads one word has no circuit, and searches its ground
knowledge base by Hamming distance.
*/

:- use_module('../choice', [readings_expected/0]).
:- use_module('../core').
:- use_module('../inference', [ask_choices/4, assignment/3, read_assignment/4]).
:- use_module(outcomes).
:- autoload('../gabl/decode', [part_outcome/2, searched/2, whole_reading/2]).
:- autoload('../gabl/lexicons', [lexicon_entry/3, lexicon_neighbours/6, lexicon_number/3, reading_plain/3, reading_word/4]).
:- autoload('../gabl/reading', [is_ctc/1]).
:- autoload(library(aggregate), [aggregate_all/3]).
:- autoload(library(apply), [convlist/3, maplist/3]).
:- autoload(library(lists), [member/2]).

%!  smallest_change(+Goal, -Changes:list) is semidet.
%
%   Does the work of why_not/2. Goal is `Module:Body`.

smallest_change(Goal, Changes) :-
    (   readings_expected,
        searched(Goal, Search)
    ->  nearest_reading(Search, Assignment)
    ;   nearest_world(Goal, Assignment)
    ),
    convlist(outcome_change, Assignment, Changes).

nearest_world(Goal, Assignment) :-
    ask_choices(Goal, Plan, Rows, Key),
    arg(3, Key, Choices),
    findall(Cost, ( member(Choice, Choices), outcome_cost(Choice, Cost) ), Costs),
    current_program(Program),
    plan_nearest(Program, Plan, Rows, Costs, Number, Values),
    read_assignment(Key, Number, Values, Assignment).

% The coins that carry the weights of rules follow from the other outcomes, so they are no change.
outcome_cost(choice(_, rule_coin, _, Indices), 0) :-
    !,
    member(_, Indices).
outcome_cost(choice(_, Id, Variables, Indices), Cost) :-
    predicted_index(Id, Variables, Predicted),
    member(Index, Indices),
    ( Index =:= Predicted -> Cost = 0 ; Cost = 1 ).

nearest_reading(Search, Assignment) :-
    Search = search(Goal, _, Reading, _),
    whole_reading(Search, Foreign),
    current_program(Program),
    reading_plain(Program, Foreign, Seen),
    Reading = reading(Parts, Word, _, _),
    Foreign = reading(_, Target),
    (   Target = lexicon(Lexicon),
        (   is_ctc(Reading)
        ->  lexicon_number(Lexicon, Seen, _),
            Word = Seen
        ;   nearest_entry(Program, Foreign, Lexicon, Seen, Word)
        )
    ->  maplist(part_outcome, Parts, Assignment)
    ;   is_ctc(Reading),                        % the whole word is one choice, so any other is one change
        once(assignment(Goal, Assignment, _))
    ).

nearest_entry(Program, Foreign, Lexicon, Seen, Word) :-
    length(Seen, Length),
    between(0, Length, Distance),
    lexicon_neighbours(Lexicon, true, Seen, Distance, Distance, Found),
    aggregate_all(max(Probability, Entry),
                  ( member(_-Number, Found),
                    lexicon_entry(Lexicon, Number, Entry),
                    reading_word(Program, Foreign, Entry, Probability),
                    Probability > 0
                  ),
                  max(_, Best)),
    !,
    Word = Best.
