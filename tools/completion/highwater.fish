# `highwater complete` prints the words that fit, and succeeds if a file's name would fit too.
function __highwater_complete
    set -l typed (commandline -opc)
    set -l begun (commandline -ct)
    $typed[1] complete -- $typed[2..] "$begun" 2>/dev/null
    and __fish_complete_path "$begun"
end

complete -c highwater -f -a '(__highwater_complete)'
