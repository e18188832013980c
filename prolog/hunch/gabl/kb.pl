:- module(hunch_kb,
          [ ground_kb/1,                % :Indicator
            ground_kb/2,                % :Indicator, +Source
            ground_kb/3,                % :Indicator, +Source, +Options
            distance/4,                 % :KB, +Seen, ?Entry, ?Distance
            distance/5,                 % :KB, +Seen, ?Entry, ?Distance, +Options
            ranked_entries/5,           % :KB, +Labels, +Rows, +Count, -Ranked
            abduction_threshold/3,      % :KB, -Accuracy, +Options
            abduced_accuracy/4,         % :KB, +Before, -After, +Options
            ground_kb_property/2        % :KB, ?Property
          ]).

/** <module> Ground knowledge bases: lists of valid outputs

A KB is a predicate of one argument, given as `Name` or `Name/1`. Each entry is a list of ground terms.
*/

:- set_prolog_flag(optimise, true).

:- use_module(lexicons).
:- autoload(index, [declare_kb/3, kb_lexicon/2, kb_parts/2]).
:- autoload(parts, [parts_have/2, parts_likeliest/4, parts_neighbour/7, single_part/2]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/3]).

:- meta_predicate
    ground_kb(:),
    ground_kb(:, +),
    ground_kb(:, +, +),
    distance(:, +, ?, ?),
    distance(:, +, ?, ?, +),
    ranked_entries(:, +, +, +, -),
    abduction_threshold(:, -, +),
    abduced_accuracy(:, +, -, +),
    ground_kb_property(:, ?).

%!  ground_kb(:Indicator) is det.
%!  ground_kb(:Indicator, +Source) is det.
%!  ground_kb(:Indicator, +Source, +Options:list) is det.
%
%   Makes the predicate dynamic, and indexes its facts. Source is `facts`, or lines(File) to add a fact for each line
%   of a UTF-8 file. With the option read_only(true) the lines are kept in the index alone, and the predicate is static.

ground_kb(Indicator) :-
    ground_kb(Indicator, facts, []).

ground_kb(Indicator, Source) :-
    ground_kb(Indicator, Source, []).

ground_kb(Indicator, Source, Options) :-
    check_options(Options, [read_only-boolean], ground_kb_option),
    option(read_only(ReadOnly), Options, false),
    declare_kb(Indicator, Source, ReadOnly).

check_options(Options, Types, Domain) :-
    must_be(list, Options),
    forall(member(Option, Options),
           (   compound(Option),
               compound_name_arguments(Option, Name, [Value]),
               memberchk(Name-Type, Types)
           ->  must_be(Type, Value)
           ;   domain_error(Domain, Option)
           )).

%!  distance(:KB, +Seen, ?Entry:list, ?Distance:integer) is nondet.
%!  distance(:KB, +Seen, ?Entry:list, ?Distance:integer, +Options:list) is nondet.
%
%   Each entry at that edit distance from Seen, once, nearest first and then in the order of KB. Seen is a list of
%   symbols, or text. The option metric(hamming) allows only replacements.

distance(KB, Seen, Entry, Distance) :-
    neighbour(KB, false, Seen, Entry, Distance).

distance(KB, Seen, Entry, Distance, Options) :-
    check_options(Options, [metric-oneof([edit, hamming])], distance_option),
    ( option(metric(hamming), Options, edit) -> Hamming = true ; Hamming = false ),
    neighbour(KB, Hamming, Seen, Entry, Distance).

neighbour(KB, Hamming, Seen, Entry, Distance) :-
    kb_parts(KB, Whole),
    (   ground(Entry)
    ->  is_list(Entry),
        parts_have(Whole, Entry),
        single_part(Entry, Part),
        Parts = [Part]
    ;   Parts = Whole
    ),
    (   var(Distance)
    ->  band(Parts, Seen, 0, Least, Most)
    ;   must_be(integer, Distance),
        between(0, 0x7fffffff, Distance),
        Least-Most = Distance-Distance
    ),
    parts_neighbour(Parts, Hamming, Seen, Least, Most, Entry, Distance).

% A search costs much more with each edit at first, and then hardly depends on its limit.
band(Parts, Seen, From, Least, Most) :-
    ( From =:= 0 -> To = 1 ; From < 6 -> To = From ; To is 2 * From ),
    (   Least-Most = From-To
    ;   ( is_list(Seen) -> length(Seen, Length) ; atom_length(Seen, Length) ),
        \+ \+ ( member(part(Lexicon, _), Parts), lexicon_size(Lexicon, _, Longest, _), To < max(Length, Longest) ),
        Next is To + 1,
        band(Parts, Seen, Next, Least, Most)
    ).

%!  ranked_entries(:KB, +Labels, +Rows:list(list(number)), +Count:integer, -Ranked:list(pair)) is det.
%
%   Ranked has `Entry-Probability` for the Count likeliest entries, under probabilities from anywhere. Rows has those
%   of the list Labels for each position. If Labels is ctc(List), it has for each frame the blank's and then those.

ranked_entries(KB, Labels, Rows, Count, Ranked) :-
    kb_parts(KB, Parts),
    ( subsumes_term(ctc(_), Labels) -> Labels = ctc(Alphabet), Ctc = true ; Alphabet-Ctc = Labels-false ),
    parts_likeliest(Parts, ranked(Alphabet, Ctc, Rows), Count, Found),
    spelled_out(Found, Ranked).

ranked(Alphabet, Ctc, Rows, Lexicon, Count, Found) :-
    lexicon_ranked(Lexicon, Alphabet, Ctc, Rows, Count, Found).

spelled_out([], []).
spelled_out([found(Log, Lexicon, Number)|Found], [Entry-Probability|Ranked]) :-
    lexicon_entry(Lexicon, Number, Entry),
    Probability is exp(Log),
    spelled_out(Found, Ranked).

%!  abduction_threshold(:KB, -Accuracy:float, +Options:list) is det.
%!  abduced_accuracy(:KB, +Before:float, -After:float, +Options:list) is det.
%
%   Estimates, by simulating a segmented recogniser whose errors are independent: the accuracy on single symbols above
%   which abduction improves on its labels, and the accuracy of the abduced labels. Options are trials(Count),
%   seed(Integer) and targets(Kind), which is `soft`, `hard`, or `nearest` for abduction without confidence.

abduction_threshold(KB, Accuracy, Options) :-
    simulation(Options, Simulation),
    kb_lexicon(KB, Lexicon),
    lexicon_threshold(Lexicon, Simulation, Accuracy).

abduced_accuracy(KB, Before, After, Options) :-
    must_be(between(0.0, 1.0), Before),
    simulation(Options, Simulation),
    kb_lexicon(KB, Lexicon),
    lexicon_abduced_accuracy(Lexicon, Simulation, Before, After).

simulation(Options, simulation(Targets, Trials, Seed)) :-
    check_options(Options, [targets-oneof([soft, hard, nearest]), trials-between(1, 10_000_000), seed-integer],
                  simulation_option),
    option(targets(Targets), Options, soft),
    option(trials(Trials), Options, 1000),
    option(seed(Seed), Options, 0).

%!  ground_kb_property(:KB, ?Property) is nondet.
%
%   Property is entries(Count), which are distinct; alphabet(Symbols), in standard order; or index_bytes(Count).

ground_kb_property(KB, Property) :-
    kb_lexicon(KB, Lexicon),
    lexicon_size(Lexicon, Entries, _, Bytes),
    lexicon_alphabet(Lexicon, Symbols),
    sort(Symbols, Alphabet),
    member(Property, [entries(Entries), alphabet(Alphabet), index_bytes(Bytes)]).
