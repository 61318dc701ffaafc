# Prints what PowerShell's own parser finds in each text of a JSON list. Nothing is run.
using namespace System.Management.Automation.Language
param($Path)

$results = foreach ($text in Get-Content -Raw $Path | ConvertFrom-Json) {
  $errors = $null
  $tree = [Parser]::ParseInput($text, [ref]$null, [ref]$errors)
  $commands = foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
    $words = foreach ($element in $command.CommandElements) {
      if ($element -is [CommandParameterAst]) { '-' + $element.ParameterName }
      elseif ($element -is [StringConstantExpressionAst]) { $element.Value }
      elseif ($element -is [ConstantExpressionAst]) { $element.Extent.Text }
      else { '?' }
    }
    , @($words)
  }
  if ($commands -and $commands[0] -isnot [array]) { $commands = , $commands }
  @{ valid = $errors.Count -eq 0; commands = $commands }
}
ConvertTo-Json -Compress -Depth 5 @($results)
