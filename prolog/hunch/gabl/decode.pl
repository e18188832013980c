:- module(hunch_decode,
          [ searched/2,                 % +Goal, -Search
            searched_probability/2,     % +Search, -Probability
            searched_assignment/3,      % +Search, -Assignment, -Probability
            searched_proof/3,           % +Search, +Answer, -Tree
            whole_reading/2,            % +Search, -Foreign
            part_outcome/2              % +Part, -Outcome
          ]).

/** <module> prob/2, abduce/3 and why/2 for a goal that reads one word
*/

:- use_module('../choice').
:- use_module('../core').
:- use_module('../question', [refresh/0]).
:- use_module(fit).
:- use_module(index).
:- use_module(lexicons).
:- use_module(parts, [parts_likeliest/4]).
:- use_module(reading).
:- autoload('../proof', [choice_tree/4]).
:- autoload(library(apply), [exclude/3, maplist/3]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(solution_sequences), [limit/2]).

%!  searched(+Goal, -Search) is semidet.
%
%   Goal is a reading that a search can answer. Its answers are the entries, or else it shows nothing of the word.

searched(Goal, search(Goal, Shows, Reading, Foreign)) :-
    refresh,
    term_variables(Goal, Answer),
    reading(Goal, Reading),
    Reading = reading(Parts, Word, KB, _),
    (   KB == none
    ->  is_ctc(Reading),
        ground(Word),
        Target = word(Word),
        Shows = all(Answer)
    ;   term_variables(Word, Variables),
        exclude(occurs_in(Answer), Variables, Hidden),
        ( Hidden == [] -> Shows = all(Answer) ; Hidden == Variables, Shows = nothing(Answer) ),
        check_kb(warning, Parts, KB),
        kb_parts(KB, Pieces),
        Target = pieces(Pieces)
    ),
    foreign_reading(Parts, Target, Foreign).

occurs_in(Term, Variable) :-
    sub_var(Variable, Term).

%!  whole_reading(+Search, -Foreign) is det.
%
%   The reading for C++, with its knowledge base as one lexicon.

whole_reading(search(_, _, reading(_, _, KB, _), reading(Calls, Target0)), reading(Calls, Target)) :-
    (   KB == none
    ->  Target = Target0
    ;   kb_lexicon(KB, Lexicon),
        Target = lexicon(Lexicon)
    ).

%!  searched_probability(+Search, -Probability:float) is nondet.

searched_probability(Search, Probability) :-
    Search = search(_, Shows, reading(_, Word, _, _), Foreign),
    (   (   Shows = nothing(_)
        ->  current_program(Program),
            whole_reading(Search, Whole),
            reading_total(Program, Whole, Found)
        ;   likeliest_word(Foreign, Word, Found)
        )
    *-> Probability = Found
    ;   arg(1, Shows, []),
        Probability = 0.0
    ).

% Each possible word, likeliest first.
likeliest_word(Foreign, Word, Probability) :-
    current_program(Program),
    (   Foreign = reading(_, word(Word))
    ->  reading_word(Program, Foreign, Word, Probability),
        Probability > 0
    ;   ranked(Program, Foreign, 0, 1, found(Log, Lexicon, Number)),
        lexicon_entry(Lexicon, Number, Word),
        Probability is min(1.0, exp(Log))
    ).

% Most callers want only the first few, and a narrow search is much the faster. So it is repeated, ever wider.
ranked(Program, Foreign, Given, Count, Candidate) :-
    Foreign = reading(Calls, pieces(Pieces)),
    parts_likeliest(Pieces, entries(Program, Calls), Count, Candidates),
    length(Earlier, Given),
    append(Earlier, New, Candidates),
    (   member(Candidate, New)
    ;   length(Candidates, Count),
        Wider is 8 * Count,
        ranked(Program, Foreign, Count, Wider, Candidate)
    ).

entries(Program, Calls, Lexicon, Count, Found) :-
    reading_entries(Program, reading(Calls, lexicon(Lexicon)), Count, Found).

%!  searched_assignment(+Search, -Assignment:list, -Probability:float) is nondet.

searched_assignment(search(_, _, reading(Parts, Word, _, _), Foreign), Assignment, Probability) :-
    likeliest_word(Foreign, Word, Found),
    Probability = Found,
    maplist(part_outcome, Parts, Assignment).

part_outcome(part(Id, Inputs, Output), outcome(Id, Inputs, Index)) :-
    choice_spec(Id, Inputs, labels(head(_, _, Kind, _), Labels, _, _), _),
    ( Kind == ctc -> Index = Output ; once(arg(Index, Labels, Output)) ).

%!  searched_proof(+Search, +Answer, -Tree) is semidet.
%
%   Tree proves Answer, an instance of the goal, by its likeliest word.

searched_proof(search(_:Goal, _, reading(_, Word, _, Steps), Foreign), Answer, Tree) :-
    findall(Word-P, limit(4, likeliest_word(Foreign, Word, P)), [Word-Probability|RunnersUp]),
    Goal = Answer,
    current_program(Program),
    reading_plain(Program, Foreign, Seen),
    reading_word(Program, Foreign, Seen, Confidence),
    maplist(step_tree(facts(Seen-Confidence, Probability, RunnersUp)), Steps, Trees),
    ( Trees = [Only], arg(1, Only, Proved), Proved =@= Answer -> Tree = Only ; Tree = goal(Answer, Trees) ).

step_tree(Facts, Step, Tree) :-
    (   Step = rule(Head, Where, Steps)
    ->  maplist(step_tree(Facts), Steps, Trees),
        Tree = rule(Head, Where, Trees)
    ;   Step = lookup(Goal)
    ->  Facts = facts(Seen-Confidence, Probability, RunnersUp),
        arg(1, Goal, Entry),
        word_edits(Seen, Entry, Edits),
        Tree = entry(Goal, Probability, read(Seen, Confidence), Edits, RunnersUp)
    ;   part_outcome(Step, outcome(Id, Inputs, Index))
    ->  choice_tree(Id, Inputs, Index, Tree)
    ;   Tree = Step
    ).
